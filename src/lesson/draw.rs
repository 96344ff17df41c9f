//! A page with numbers in it.

use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::page::{Alternative, Ask, Content, Page, Poser, Right, Setting};
use super::prose::{Known, Prose};
use super::report::Fault;
use super::source::Span;
use super::variants::Refusal;
use crate::engine::figure::Figure;
use crate::engine::fit::Experiment;
use crate::engine::{Choice, Fields, Form, Problem, lab};
use crate::grade::{Pick, Question};
use crate::maths::Number;

#[derive(Clone, Debug)]
pub struct Drawn {
    /// Markdown. It may be empty.
    pub text: String,
    pub figure: Option<Figure>,
    pub body: Body,
    /// The varied names with their values, `a = 1, b = 2`, or nothing.
    pub values: String,
}

#[derive(Clone, Debug)]
pub enum Body {
    Text,
    Example(Vec<Item>),
    /// An item for each ask, in turn.
    Exercise(Vec<Item>),
    Lab(Fields),
    Experiment(Experiment),
}

#[derive(Clone, Debug)]
pub struct Item {
    pub question: Question,
    /// Markdown, as are `hint` and `after`. Without it, the problem's own statement serves.
    pub prompt: Option<String>,
    pub hint: Option<String>,
    pub after: Option<String>,
    pub skill: String,
    pub picks: Option<Vec<Pick>>,
}

impl Drawn {
    pub fn items(&self) -> &[Item] {
        if let Body::Example(items) | Body::Exercise(items) = &self.body { items } else { &[] }
    }
}

impl Page {
    pub(super) fn with_values(&self, values: &[Number], random: &mut Pcg64) -> Result<Drawn, Refusal> {
        let fields = self.given.fields(&self.vary.scope(values), &self.rate_symbol);
        let body = match &self.content {
            Content::Text => Body::Text,
            Content::Lab => {
                lab::Setup::read(&fields).map_err(|error| self.given.fault(error, &self.source))?;
                Body::Lab(fields.clone())
            }
            Content::Experiment(runs) => {
                Body::Experiment(runs.experiment(&Known { fields: &fields, solution: None, source: &self.source })?)
            }
            Content::Problem(setting) => {
                let item = |(ask, skill): (_, &String)| self.item(setting, ask, skill, (&fields, values), random);
                let items = setting.asks.iter().zip(&setting.skills).map(item).collect::<Result<_, _>>()?;
                if setting.is_example { Body::Example(items) } else { Body::Exercise(items) }
            }
        };
        let mut drawn = Drawn { text: String::new(), figure: None, body, values: self.vary.describe(values) };
        let solution = drawn.items().first().map(|item| &item.question.solution);
        let known = Known { fields: &fields, solution, source: &self.source };
        let text = self.text.as_ref().map(|text| text.markdown(&known)).transpose()?;
        let figure = self.picture.as_ref().map(|picture| picture.figure(&known)).transpose()?;
        (drawn.text, drawn.figure) = (text.unwrap_or_default(), figure);
        Ok(drawn)
    }

    fn item(
        &self,
        setting: &Setting,
        ask: &Ask,
        skill: &str,
        (fields, values): (&Fields, &[Number]),
        random: &mut Pcg64,
    ) -> Result<Item, Refusal> {
        let unsolved = Known { fields, solution: None, source: &self.source };
        let problem = match &setting.poser {
            Poser::Choice { options, many, shuffled, span } => {
                let mut options = self.options(options, *many, span, &unsolved, values)?;
                if *shuffled {
                    options.shuffle(random);
                }
                Ok(Problem::choice(options, *many))
            }
            Poser::Engine(kind) => {
                let mut fields = fields.clone();
                ask.word.iter().for_each(|word| fields.set("ask", &word.text));
                kind.pose(&fields)
            }
        };
        let question = problem.and_then(Question::new).map_err(|error| {
            let mut given = self.given.clone();
            given.values.extend(ask.word.clone().map(|word| ("ask", word)));
            given.fault(error, &self.source)
        })?;
        let known = Known { solution: Some(&question.solution), ..unsolved };
        let fill = |prose: &Option<Prose>| prose.as_ref().map(|prose| prose.markdown(&known)).transpose();
        let mut prompt = fill(&ask.prompt)?;
        if let Some(prompt) = prompt.as_mut().filter(|_| setting.shares_prompt) {
            *prompt = format!("{prompt}\n\n{}", super::prose::escaped(&question.problem.question()));
        }
        // A word or a selection is chosen from a list already.
        let is_typed = !matches!(question.solution.answer().form, Form::Word(_) | Form::Selection { .. });
        let pick = setting.pick.as_ref().filter(|_| is_typed);
        let picks = pick.map(|(count, span)| picks(&question, *count, span, random)).transpose()?;
        Ok(Item { prompt, hint: fill(&ask.hint)?, after: fill(&ask.after)?, skill: skill.into(), picks, question })
    }

    fn options(
        &self,
        options: &[Alternative],
        many: bool,
        span: &Span,
        known: &Known,
        values: &[Number],
    ) -> Result<Vec<(Choice, bool)>, Refusal> {
        let mut filled: Vec<(Choice, bool)> = Vec::new();
        for option in options {
            let choice = Choice { text: option.text.plain(known)?, why: option.why.plain(known)? };
            if filled.iter().any(|(other, _)| other.text == choice.text) {
                return Err(Refusal::Poor(
                    Fault::new(option.text.span(), "two options read the same").help("change one"),
                ));
            }
            let is_right = match &option.right {
                Right::Always(is_right) => *is_right,
                Right::When(condition) => condition.holds(&self.vary.names, values),
            };
            filled.push((choice, is_right));
        }
        let fault = |message: String| Fault::new(span.clone(), message);
        match filled.iter().filter(|(_, is_right)| *is_right).count() {
            0 => Err(fault("no option is right".into()).help("give one `right = true`").into()),
            right if right > 1 && !many => Err(fault(format!("{right} options are right, but only one can be chosen"))
                .help("add `many = true` to make it select-all")
                .into()),
            _ => Ok(filled),
        }
    }
}

fn picks(question: &Question, count: usize, span: &Span, random: &mut Pcg64) -> Result<Vec<Pick>, Refusal> {
    let mut picks = question.picks(count).ok_or_else(|| {
        let fault = Fault::new(span.clone(), format!("the slips give too few different answers for {count} options"));
        Refusal::Poor(match (2..count).rfind(|fewer| question.picks(*fewer).is_some()) {
            Some(most) => fault.help(format!("write `pick = {most}`, or change the numbers")),
            None => fault.help("leave `pick` out, or write the options yourself with `kind = \"choice\"`"),
        })
    })?;
    picks.shuffle(random);
    Ok(picks)
}
