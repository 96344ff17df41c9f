//! Finds what each name in a rule stands for, and checks that the shapes fit.

use nalgebra::DMatrix;

use super::lines::{Assignment, Call, is_rate};
use super::shapes::{self, Misfit, Shaped};
use super::{Item, Rank, Recipe, Rule, Schedule, Settings, Source};
use crate::engine::{ProblemError, ProblemResult, StepId};
use crate::maths::{Expr, Name, Operator};

type Resolved<T> = Result<T, Misfit>;

impl Recipe {
    pub fn new(rule: Rule, settings: Settings) -> ProblemResult<Self> {
        let climbing = settings.maximise.then(|| rule.climbing(&settings));
        // State has the shape of what is put in it, which is known only once its line has been read.
        let mut ranks = Vec::new();
        loop {
            let mut resolver = Resolver::new(climbing.as_ref().unwrap_or(&rule), &settings, &ranks);
            let result = resolver.read();
            let Resolver { items, rate, has_state, names, .. } = resolver;
            let known = ranks.len();
            for rank in names.into_iter().map(|(name, item)| (name, items[item].rank)) {
                if !ranks.contains(&rank) {
                    ranks.push(rank);
                }
            }
            let has_memory = items.iter().any(|item| matches!(item.source, Source::Earlier(..)) && item.name.is_some());
            if ranks.len() == known || !has_memory {
                return result.map(|()| Self { rule, settings, items, rate, has_state });
            }
        }
    }
}

struct Resolver<'a> {
    rule: &'a Rule,
    settings: &'a Settings,
    /// The shapes that each name has been seen to take.
    ranks: &'a [(Name, Rank)],
    items: Vec<Item>,
    /// Each assignment so far, and its item.
    names: Vec<(Name, usize)>,
    /// The items that stand for a value from before the start, which there is not.
    missing_at_first: Vec<usize>,
    rate: Option<usize>,
    has_state: bool,
}

fn variable(item: usize) -> Expr {
    Expr::Variable(Recipe::variable(item))
}

fn transposed(factor: &Expr) -> Option<&Expr> {
    if let Expr::Apply(Operator::Transpose, operands) = factor { operands.first() } else { None }
}

impl<'a> Resolver<'a> {
    fn new(rule: &'a Rule, settings: &'a Settings, ranks: &'a [(Name, Rank)]) -> Self {
        let (items, names, missing_at_first) = Default::default();
        Self { rule, settings, ranks, items, names, missing_at_first, rate: None, has_state: false }
    }

    fn read(&mut self) -> ProblemResult<()> {
        self.add(Source::Point, Rank::Vector);
        let mut first_error = None;
        for line in self.rule.all() {
            // Later lines are still read, since their shapes may show that this one fits after all.
            if let Err((message, help)) = self.line(line) {
                first_error.get_or_insert(ProblemError::new("rule", message).at(line.span.clone()).help(help));
            }
        }
        for index in 0..self.items.len() {
            let last = self.items[index].name.as_ref().and_then(|name| self.assigned(name));
            if let (Source::Earlier(of, _), Some(last)) = (&mut self.items[index].source, last) {
                *of = last;
            }
        }
        first_error.map_or(Ok(()), Err)
    }

    fn line(&mut self, line: &Assignment) -> Resolved<()> {
        // The gradient comes first, and the rate last, because a search for the rate needs the gradient.
        if line.formula.any(&|part| *part == Expr::symbol("g")) {
            self.name(&Name::new("g"))?;
        }
        if self.settings.backtracking.is_some() {
            self.formula(&line.formula.substitute(&|name| is_rate(name).then(|| 1.into())))?;
        }
        let (formula, rank) = self.formula(&line.formula)?;
        let is_last = std::ptr::eq(line, &raw const self.rule.last);
        if rank == Rank::Matrix && formula.any(&|part| matches!(part, Expr::Power(pair) if pair[1] == (-1).into())) {
            return Err(("an inverse must be multiplied by a vector".into(), "write solve(H, g) for H⁻¹g".into()));
        }
        if line.name == *self.rule.point() && rank != self.items[Recipe::POINT].rank {
            let message = format!("{} is the whole point, but this is a {rank}", line.name);
            return Err((message, "the last line gives the next point, as in x = x - alpha g".into()));
        }
        let is_search = matches!(Call::of(&line.formula), Some((Call::Search | Call::Lowest, _)));
        let index = match Recipe::item(&formula) {
            Some(search) if is_search && !is_last => search,
            _ => self.push(self.worked_out(formula), rank),
        };
        let guide = self.rule.guides.iter().find(|guide| Name::parse(guide.line).as_ref() == Some(&line.name));
        let step = match guide {
            _ if is_last => StepId::point(0),
            _ if is_rate(&line.name) && self.rate.is_none_or(|rate| rate == index) => "rate".into(),
            Some(guide) => guide.step.into(),
            None => StepId { index: line.number, .."line".into() },
        };
        if is_rate(&line.name) && rank == Rank::Number {
            self.rate = Some(index);
        }
        let item = &mut self.items[index];
        (item.name, item.step) = (Some(line.name.clone()), Some(step));
        item.advice = guide.map_or("", |guide| guide.advice);
        self.names.push((line.name.clone(), index));
        Ok(())
    }

    fn worked_out(&self, formula: Expr) -> Source {
        let is_missing = |term: &Expr| Recipe::inputs(term).any(|item| self.missing_at_first.contains(&item));
        let terms = if let Expr::Sum(terms) = &formula { terms.to_vec() } else { vec![formula.clone()] };
        // The point itself must not be dropped with its step, as it would be from inside a clip.
        let is_kept = |term: &Expr| !is_missing(term) || Recipe::inputs(term).any(|item| item == Recipe::POINT);
        Source::Formula { at_first: Expr::sum(terms.into_iter().filter(is_kept)), formula }
    }

    fn push(&mut self, source: Source, rank: Rank) -> usize {
        let rank = if self.settings.dimension == 1 { Rank::Number } else { rank };
        self.items.push(Item { source, rank, name: None, step: None, advice: "" });
        self.items.len() - 1
    }

    /// The item with this source, which is made only once.
    fn add(&mut self, source: Source, rank: Rank) -> usize {
        let known = self.items.iter().position(|item| item.source == source && item.name.is_none());
        known.unwrap_or_else(|| self.push(source, rank))
    }

    /// The same for an item that a person would write down.
    fn add_step(&mut self, name: &'static str, source: Source, rank: Rank) -> usize {
        let item = self.add(source, rank);
        let index = self.items.iter().filter(|item| item.step.is_some_and(|step| step.name == name)).count();
        self.items[item].step.get_or_insert(StepId { index, ..name.into() });
        item
    }

    fn shaped(&self, item: usize) -> Shaped {
        (variable(item), self.items[item].rank)
    }

    fn assigned(&self, name: &Name) -> Option<usize> {
        self.names.iter().rfind(|(own, _)| own == name).map(|(_, item)| *item)
    }

    fn formula(&mut self, formula: &Expr) -> Resolved<Shaped> {
        let call = Call::of(formula);
        let item = match (formula, call) {
            (Expr::Variable(name), _) => self.name(name)?,
            (_, Some((Call::Previous, [Expr::Variable(name)]))) => self.previous(name)?,
            // It is written vₜ, where this step's own is vₜ₊₁.
            (Expr::Apply(Operator::Subscript, operands), _) if let Expr::Variable(name) = &operands[0] => {
                self.state(name)?
            }
            (Expr::Apply(Operator::Norm, operands), _) => return self.formula(&Call::Norm.on(operands[0].clone())),
            (Expr::Apply(Operator::Transpose, _), _) => return self.with_transposes(std::slice::from_ref(formula)),
            (Expr::Apply(Operator::Total, _), _) => {
                return Err(("a rule has only the usual length".into(), "for ‖g‖₁, write dot(sign(g), g)".into()));
            }
            (Expr::Product(factors), _) if factors.iter().any(|factor| transposed(factor).is_some()) => {
                return self.with_transposes(factors);
            }
            (_, Some((function, arguments))) => {
                let operands = arguments.iter().map(|argument| self.formula(argument)).collect::<Resolved<Vec<_>>>()?;
                return self.call(function, &operands);
            }
            _ => {
                let operands = formula.children().iter().map(|part| self.formula(part)).collect::<Resolved<_>>()?;
                return shapes::arithmetic(formula, operands);
            }
        };
        Ok(self.shaped(item))
    }

    /// A product such as αgᵀHg, where a transposed vector is dotted with all up to the next vector.
    fn with_transposes(&mut self, factors: &[Expr]) -> Resolved<Shaped> {
        let product = |parts: Vec<Shaped>| shapes::arithmetic(&Expr::Product([0.into()].into()), parts);
        let (mut done, mut open) = (Vec::new(), None::<(Shaped, Vec<Shaped>)>);
        for factor in factors {
            let own = self.formula(transposed(factor).unwrap_or(factor))?;
            match (transposed(factor).map(|_| own.1), open.take()) {
                (Some(Rank::Vector), None) => open = Some((own, Vec::new())),
                (Some(Rank::Vector | Rank::Matrix), _) => return Err(shapes::no_such_product()),
                (_, None) => done.push(own),
                (_, Some((row, mut between))) => {
                    let is_end = own.1 == Rank::Vector;
                    between.push(own);
                    if is_end {
                        done.push(shapes::call(Call::Dot, &[row, product(between)?])?);
                    } else {
                        open = Some((row, between));
                    }
                }
            }
        }
        if open.is_some() { Err(shapes::no_such_product()) } else { product(done) }
    }

    fn call(&mut self, function: Call, operands: &[Shaped]) -> Resolved<Shaped> {
        let vector = match operands {
            [(vector, rank)] if *rank == self.items[Recipe::POINT].rank => Some(vector.clone()),
            _ => None,
        };
        let item = match (function, vector) {
            (Call::F | Call::Grad, Some(at)) => {
                let at = Recipe::item(&at).unwrap_or_else(|| self.add_step("ahead", self.worked_out(at), Rank::Vector));
                if function == Call::F { self.value(at) } else { self.gradient(at) }
            }
            (Call::Hessian, Some(at)) if at == variable(Recipe::POINT) => self.hessian(),
            (Call::Hessian, _) => {
                return Err(("H is known only where the step begins".into(), "to multiply, write H * (…)".into()));
            }
            (Call::Search | Call::Lowest, Some(along)) => {
                self.gradient(Recipe::POINT);
                let along = Recipe::item(&along).unwrap_or_else(|| self.add(self.worked_out(along), Rank::Vector));
                let search =
                    self.add_step("rate", Source::Search { along, both_ways: function == Call::Lowest }, Rank::Number);
                self.rate = Some(search);
                search
            }
            _ => return shapes::call(function, operands),
        };
        Ok(self.shaped(item))
    }

    fn value(&mut self, at: usize) -> usize {
        self.add_step("height", Source::Value(at), Rank::Number)
    }

    fn gradient(&mut self, at: usize) -> usize {
        self.add_step("gradient", Source::Gradient(at), Rank::Vector)
    }

    fn hessian(&mut self) -> usize {
        self.add_step("matrix", Source::Hessian, Rank::Matrix)
    }

    fn name(&mut self, name: &Name) -> Resolved<usize> {
        let settings = self.settings;
        if let Some(item) = self.assigned(name) {
            return Ok(item);
        }
        Ok(match (name.stem(), name.index()) {
            _ if name == self.rule.point() => Recipe::POINT,
            ("α" | "η", None) if let Some(rate) = &settings.rate => self.rate(name, rate),
            ("β", None | Some(1)) if let Some(beta) = &settings.beta => self.scheduled(name, beta),
            ("g", None) => self.gradient(Recipe::POINT),
            ("H", None) => self.hessian(),
            _ if self.rule.assigns(name) => self.state(name)?,
            _ if let Some(value) = settings.constant(name) => {
                self.add(Source::Constant(name.clone(), value.clone()), self.rank_of(name, value)?)
            }
            ("f", None) => self.value(Recipe::POINT),
            ("I", None) => self.add(Source::Identity, Rank::Matrix),
            ("t", None) => self.add(Source::Counter, Rank::Number),
            ("step", None) => self.add(Source::StepNumber, Rank::Number),
            ("axis", None) => self.add(Source::Axis, Rank::Vector),
            (stem, _) => {
                let field = if stem == "β" { "beta, such as 0.9" } else { "rate, such as 0.1" };
                return Err((format!("{name} has no value"), format!("give {field}")));
            }
        })
    }

    fn rank_of(&self, name: &Name, value: &DMatrix<Expr>) -> Resolved<Rank> {
        let n = self.settings.dimension;
        match value.shape() {
            (1, 1) => Ok(Rank::Number),
            shape if shape == (n, 1) => Ok(Rank::Vector),
            shape if shape == (n, n) => Ok(Rank::Matrix),
            (rows, columns) => Err((
                format!("{name} is {rows}×{columns}, which does not fit a point with {n} entries"),
                format!("give {name} as a number, a list of {n} or a {n}×{n} matrix"),
            )),
        }
    }

    fn scheduled(&mut self, name: &Name, schedule: &Schedule) -> usize {
        let source = if schedule.varies() {
            Source::Scheduled(name.clone(), schedule.clone(), self.add(Source::Counter, Rank::Number))
        } else {
            Source::Constant(
                name.clone(),
                DMatrix::from_element(1, 1, schedule.0.constant().map_or_else(|| schedule.0.clone(), Expr::from)),
            )
        };
        self.add(source, Rank::Number)
    }

    fn rate(&mut self, name: &Name, schedule: &Schedule) -> usize {
        let gradient = self.items.iter().rposition(|item| matches!(item.source, Source::Gradient(_)));
        let rate = match gradient.filter(|_| self.settings.backtracking.is_some()) {
            Some(gradient) => {
                let first = self.scheduled(name, schedule);
                self.add_step("rate", Source::Backtrack { gradient, first }, Rank::Number)
            }
            None if !self.settings.rates.is_empty() => {
                self.add_step("rate", Source::Listed(self.settings.rates.clone()), Rank::Number)
            }
            None if schedule.varies() => {
                let formula = schedule.of(&variable(self.add(Source::Counter, Rank::Number)));
                self.add_step("rate", self.worked_out(formula), Rank::Number)
            }
            None => self.scheduled(name, schedule),
        };
        *self.rate.insert(rate)
    }

    fn state(&mut self, name: &Name) -> Resolved<usize> {
        self.has_state = true;
        self.earlier(name)
    }

    /// What a line gave at the step before. It starts at zero, or as it is given.
    fn earlier(&mut self, name: &Name) -> Resolved<usize> {
        let is_known = |item: &Item| item.name.as_ref() == Some(name) && matches!(item.source, Source::Earlier(..));
        if let Some(item) = self.items.iter().position(is_known) {
            return Ok(item);
        }
        let given = self.settings.constant(name);
        let least = given.map_or(Ok(Rank::Number), |value| self.rank_of(name, value))?;
        let rank = self.ranks.iter().filter(|(own, _)| own == name).map(|(_, rank)| *rank).fold(least, Rank::max);
        let start = given.map_or_else(|| vec![0.into()], |value| value.as_slice().to_vec());
        let item = self.push(Source::Earlier(Recipe::POINT, start), rank);
        self.items[item].name = Some(name.clone());
        Ok(item)
    }

    fn previous(&mut self, name: &Name) -> Resolved<usize> {
        if name == self.rule.point() {
            let start = self.settings.previous.clone().unwrap_or_default();
            return Ok(self.add(Source::Earlier(Recipe::POINT, start), Rank::Vector));
        }
        // With the point before the start given, f and its gradient are known there too.
        if self.settings.previous.is_some() && !self.rule.assigns(name) && matches!(name.stem(), "f" | "g") {
            let at = self.previous(self.rule.point())?;
            return Ok(if name.stem() == "f" { self.value(at) } else { self.gradient(at) });
        }
        let item = if self.rule.assigns(name) {
            self.earlier(name)?
        } else {
            let now = self.name(name)?;
            self.add(Source::Earlier(now, vec![0.into()]), self.items[now].rank)
        };
        if self.settings.constant(name).is_none() {
            self.missing_at_first.push(item);
        }
        Ok(item)
    }
}
