//! Picks a kind and its fields out of a question as a course prints it. It only proposes: the learner sees the result.

mod cues;
mod phrase;

use phrase::{Phrase, bare, phrases};

use crate::engine::field::Shape;
use crate::engine::{Fields, Kind};

/// How many words before a value may say what it is, and how many may lie between a count and what it counts.
const REACH: usize = 3;

pub struct Homework {
    pub kind: &'static Kind,
    pub fields: Fields,
    /// The mathematics with numbers in it that no field took, and words that would change the problem.
    pub unused: Vec<String>,
}

/// A question, and those of its phrases that nothing has taken yet.
struct Question {
    /// Its words, with a space at each end and `#` for each piece of mathematics.
    words: String,
    phrases: Vec<Phrase>,
}

impl Homework {
    /// `None` if nothing in it says what kind of problem it is.
    pub fn read(text: &str) -> Option<Self> {
        let mut question = Question::new(text);
        let mut fields = Fields::default();
        let f = question.take_function();
        let steps = question.take_count(&cues::STEP_WORDS);
        let kind = question.kind(f.is_some(), steps.is_some())?;
        let counts = [("order", ["order", "degree"]), ("places", ["decimal", "decimals"])];
        let counts = counts.map(|(name, words)| (name, kind.field(name).and_then(|_| question.take_count(&words))));
        for (name, text) in [("f", f), ("steps", steps)].into_iter().chain(counts) {
            match text {
                Some(text) if kind.field(name).is_some() => fields.set(name, text),
                Some(maths) => question.phrases.push(Phrase { before: Vec::new(), maths }),
                None => {}
            }
        }
        question.take_components(kind, &mut fields);
        for phrase in std::mem::take(&mut question.phrases) {
            if !take_value(&phrase, kind, &mut fields) && !take_request(&phrase, kind, &mut fields) {
                question.phrases.push(phrase);
            }
        }
        question.take_stray_point(kind, &mut fields);
        question.choose_words(kind, &mut fields);
        let conditions = question.conditions(kind);
        let unused = question.phrases.into_iter().map(|phrase| phrase.maths).filter(|maths| is_data(maths));
        Some(Self { kind, fields, unused: unused.chain(conditions).collect() })
    }
}

/// A question's own number, such as `3` or `(b)`, and a lone symbol are no part of the problem.
fn is_data(maths: &str) -> bool {
    maths.contains('=') || maths.contains(char::is_numeric)
}

impl Question {
    fn new(text: &str) -> Self {
        let mut phrases = phrases(text);
        // Exercises are numbered: `3.`, or `Problem 3`.
        let is_heading = |word: &String| ["problem", "exercise", "question"].contains(&word.as_str());
        if let Some(first) = phrases.first_mut().filter(|first| first.before.iter().all(is_heading))
            && first.maths.chars().all(|c| c.is_ascii_digit() || "().".contains(c))
            && (!first.before.is_empty()
                || text.trim().strip_prefix(&first.maths).is_some_and(|rest| !rest.starts_with(' ')))
        {
            first.maths.clear();
        }
        // The rate of “decay rate” is not the learning rate.
        for phrase in &mut phrases {
            phrase
                .before
                .dedup_by(|later, earlier| later == "rate" && ["decay", "momentum"].contains(&earlier.as_str()));
        }
        let words = phrases.iter().flat_map(|phrase| phrase.before.iter().map(String::as_str).chain(["#"]));
        Self { words: format!(" {} ", words.collect::<Vec<_>>().join(" ")), phrases }
    }

    fn says(&self, any: &[&str]) -> bool {
        any.iter().any(|phrase| self.words.contains(&format!(" {phrase} ")))
    }

    /// The words that change a problem in a way that is not picked out.
    fn conditions(&self, kind: &Kind) -> Vec<String> {
        let apply = cues::CONDITIONS.iter().filter(|(_, usual_in)| !usual_in.contains(&kind.name));
        let is_condition = |word: &&str| apply.clone().flat_map(|(stems, _)| *stems).any(|stem| word.starts_with(stem));
        self.words.split(' ').filter(is_condition).map(String::from).collect()
    }

    fn has_label(&self, labels: &[&str]) -> bool {
        self.phrases.iter().any(|phrase| labels.contains(&bare(phrase.sides().0).as_str()))
    }

    /// The first formula with a label such as `f(x)` or, failing that, the first with letters and none.
    fn take_function(&mut self) -> Option<String> {
        let is_formula = |phrase: &Phrase| {
            let value = phrase.sides().1;
            value.contains(char::is_alphabetic)
                && value.contains(['^', '+', '-', '−', '²', '³', '⁴', '*', '/', '(', ' '])
        };
        let is_labelled = |phrase: &Phrase| {
            let label = phrase.sides().0;
            let arguments = label.split_once('(').map(|(_, arguments)| arguments);
            arguments.is_some_and(|arguments| !label.starts_with('(') && arguments.contains(char::is_alphabetic))
                || ["f", "J", "L", "E"].contains(&label)
        };
        let is_bare = |phrase: &Phrase| {
            matches!(phrase.sides().0, "" | "y" | "z")
                && Fields::from_iter([("f", phrase.sides().1)]).taking_letters().function().is_ok()
                && call(&phrase.maths).is_none_or(|(name, _)| name.len() > 1 && !name.contains('f'))
        };
        let found = |test: &dyn Fn(&Phrase) -> bool| self.phrases.iter().position(test);
        let at = found(&is_labelled).or_else(|| found(&|phrase| is_formula(phrase) && is_bare(phrase)))?;
        Some(std::mem::take(&mut self.phrases[at].maths))
    }

    /// A whole number, in figures or in words, that comes shortly before one of `nouns`.
    fn take_count(&mut self, nouns: &[&str]) -> Option<String> {
        let counts = |after: &[String]| {
            let noun = after.iter().take(REACH).position(|word| nouns.contains(&word.as_str()));
            let is_of_size =
                |at: usize| after.get(at + 1).is_some_and(|next| ["size", "length", "rule"].contains(&next.as_str()));
            let is_filler = |word: &String| {
                !["with", "and", "for", "the", "after", "in"].contains(&word.as_str()) && count_of(word).is_none()
            };
            noun.is_some_and(|at| !is_of_size(at) && after[..at].iter().all(is_filler))
        };
        let in_figures = (1..self.phrases.len())
            .find(|&at| self.phrases[at - 1].maths.parse::<usize>().is_ok() && counts(&self.phrases[at].before));
        if let Some(at) = in_figures {
            return Some(std::mem::take(&mut self.phrases[at - 1].maths));
        }
        let in_words = self.phrases.iter().flat_map(|phrase| {
            let words = phrase.before.iter().enumerate();
            words.filter_map(|(at, word)| count_of(word).filter(|_| counts(&phrase.before[at + 1..])))
        });
        in_words.max().map(|count| count.to_string())
    }

    fn kind(&self, has_function: bool, has_steps: bool) -> Option<&'static Kind> {
        let named = |cues: &[(&str, &[&str])]| {
            cues.iter().filter(|(_, phrases)| self.says(phrases)).find_map(|(name, _)| Kind::named(name))
        };
        let (_, rate_labels, rate_words) = cues::RATE;
        let has_rate = self.has_label(rate_labels) || self.says(rate_words);
        let has_start = self.says(&["from", "starting", "initial", "start"])
            || self.phrases.iter().any(|phrase| bare(phrase.sides().0).ends_with('0'));
        let is_run = (has_steps || has_rate && has_start) && !self.says(cues::CHOOSING_A_RATE);
        let has_slope =
            self.phrases.iter().any(|phrase| phrase.maths.contains(['∇', '′', '\'']) || phrase.maths.contains("nabla"));
        if !has_function && self.has_label(&["X"]) {
            return Kind::named("fit");
        }
        named(cues::KINDS)
            .or_else(|| Kind::named("descent").filter(|_| is_run))
            .or_else(|| named(cues::KINDS_WITHOUT_STEPS))
            .or_else(|| Kind::named(if has_slope { "gradient" } else { "descent" }).filter(|_| has_function))
    }

    /// A point that is given a coordinate at a time: `x₀ = 1, y₀ = 2`.
    fn take_components(&mut self, kind: &Kind, fields: &mut Fields) {
        let (Ok(f), Some(field)) = (fields.taking_letters().function(), point_field(kind)) else { return };
        let place = |name: String| {
            let is_named = |phrase: &Phrase| [name.clone(), format!("{name}0")].contains(&bare(phrase.sides().0));
            self.phrases.iter().position(is_named)
        };
        let places: Option<Vec<_>> = f.variables().iter().map(|name| place(bare(&name.to_string()))).collect();
        let Some(places) = places else { return };
        let values: Vec<_> = places.iter().map(|&at| self.phrases[at].sides().1).collect();
        fields.set(field, if let [value] = values[..] { value.into() } else { format!("({})", values.join(", ")) });
        for at in places {
            self.phrases[at].maths.clear();
        }
    }

    /// A bracketed list of numbers that nothing has claimed is the point, if that is still missing.
    fn take_stray_point(&mut self, kind: &Kind, fields: &mut Fields) {
        let is_point =
            |maths: &str| maths.starts_with('(') && maths.contains(',') && !maths.contains(char::is_alphabetic);
        let field = point_field(kind).filter(|field| fields.get(field).is_none());
        if let (Some(field), Some(point)) = (field, self.phrases.iter_mut().find(|phrase| is_point(&phrase.maths))) {
            fields.set(field, std::mem::take(&mut point.maths));
        }
    }

    /// The ask, and each other field whose value is a word, where the question has just one of its words.
    fn choose_words(&self, kind: &Kind, fields: &mut Fields) {
        let ask = cues::ASKS.iter().find(|(ask, phrases)| kind.asks().contains(ask) && self.says(phrases));
        let is_endless = fields.get("steps").is_none() && self.says(&["converge", "converges", "diverge", "diverges"]);
        let of_one_rate = ["fate", "behaviour"]
            .into_iter()
            .find(|ask| kind.asks().contains(ask) && is_endless && fields.get("rate").is_some());
        if let Some(ask) = ask
            .map(|(ask, _)| *ask)
            .filter(|ask| *ask != kind.asks()[0])
            .or(of_one_rate)
            .filter(|_| fields.get("ask").is_none())
        {
            fields.set("ask", ask);
        }
        if kind.field("maximise").is_some() && self.says(&["maximise", "maximize", "ascent"]) {
            fields.set("maximise", "true");
        }
        // Only a range has something that it is to be.
        let is_range = fields.get("ask") == Some("range");
        for field in kind.fields().filter(|field| field.name != "ask" && (field.name != "to-be" || is_range)) {
            let Shape::Word(words) = field.shape else { continue };
            let said: Vec<_> = words.iter().filter(|word| self.says(&[&word.replace('-', " ")])).collect();
            if let [word] = said[..] {
                fields.set(field.name, *word);
            }
        }
    }
}

fn count_of(word: &str) -> Option<usize> {
    cues::COUNTS.iter().position(|words| words.contains(&word)).map(|index| index + 1)
}

fn point_field(kind: &Kind) -> Option<&'static str> {
    ["start", "at"].into_iter().find(|name| kind.field(name).is_some())
}

/// The name and the argument of `f(…)`, `∇f(…)` and their like.
fn call(maths: &str) -> Option<(&str, &str)> {
    let (name, rest) = maths.split_once('(')?;
    let argument = rest.strip_suffix(')')?;
    let is_name =
        !name.is_empty() && !name.contains(['+', '-', '=', '^', '*', '/']) && !name.starts_with(char::is_numeric);
    (is_name && argument.matches('(').count() == argument.matches(')').count() && !argument.contains(['+', '^']))
        .then_some((name, argument))
}

/// Gives a value to the field that its label names or, failing that, the nearest word before it.
fn take_value(phrase: &Phrase, kind: &Kind, fields: &mut Fields) -> bool {
    let (label, value) = phrase.sides();
    let name = bare(label);
    let open = || cues::FIELDS.iter().filter(|(field, ..)| kind.field(field).is_some() && fields.get(field).is_none());
    let by_label =
        open().find(|(field, labels, _)| labels.contains(&name.as_str()) || name.len() > 1 && *field == name);
    let as_point = point_field(kind).filter(|field| name.ends_with('0') && fields.get(field).is_none());
    let mut near = phrase.before.iter().rev().take(REACH);
    let by_word = near.find_map(|word| open().find(|(_, _, words)| words.contains(&word.as_str())));
    let is_value = value.contains(char::is_numeric)
        && (phrase.maths.contains('=') || !value.starts_with(char::is_alphabetic) && call(value).is_none());
    let field = by_label.map(|cue| cue.0).or(as_point).or(by_word.map(|cue| cue.0).filter(|_| is_value));
    let Some(field) = field else { return false };
    // The rate's letter is kept, so that the working is in the course's own notation.
    let is_lettered = field == "rate" && ["alpha", "eta", "gamma"].contains(&name.as_str());
    fields.set(field, if is_lettered { &phrase.maths } else { value });
    true
}

/// What is asked for in symbols: `x₂` and `f(x₂)` say how many steps, and `∇f(3, 1)` says where.
fn take_request(phrase: &Phrase, kind: &Kind, fields: &mut Fields) -> bool {
    let is_function = fields.get("f").is_some_and(|f| f.starts_with(&format!("{}(", phrase.maths)));
    if is_function && phrase.before.ends_with(&["value".into(), "of".into()]) && kind.asks().contains(&"value") {
        fields.set("ask", "value");
    }
    let called = call(&phrase.maths).filter(|_| !phrase.maths.contains('='));
    let asked = bare(called.map_or(&phrase.maths, |(_, argument)| argument));
    let index = asked.trim_start_matches(char::is_alphabetic);
    if let (Ok(index), true) = (
        index.parse::<usize>(),
        index.len() < asked.len() && !phrase.maths.contains(['=', '²', '+']) && kind.field("steps").is_some(),
    ) {
        if fields.get("steps").and_then(|steps| steps.parse().ok()).is_none_or(|steps: usize| steps < index) {
            fields.set("steps", index.to_string());
        }
        if called.is_some_and(|(name, _)| name.len() == 1) {
            fields.set("ask", "value");
        }
        return true;
    }
    let Some((_, point)) = called.filter(|(_, point)| !point.contains(char::is_alphabetic)) else { return false };
    let field = if kind.field("near").is_some() { "near" } else { "at" };
    if kind.field(field).is_none() || fields.get(field).is_some() {
        return false;
    }
    fields.set(field, point);
    if field == "near" {
        fields.set("ask", "estimate");
    }
    true
}
