//! Fast evaluation: formulas compiled to a straight line of instructions, with constants folded and repeats shared.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Builtin, Expr, Name, Number, Operator, Relation, Scalar};

type Register = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Square,
    /// (a − b)², which is what most losses are made of.
    SquaredError,
    Slow(Slow),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Slow {
    WholePower(i32),
    Root(u32),
    Power,
    Max,
    OnlyIf(Relation),
    Or,
    Call(Builtin),
}

impl Operation {
    /// An operation of one argument ignores `b`.
    #[inline]
    fn perform<S: Scalar>(self, registers: &mut [S], [a, b, result]: [usize; 3]) {
        // Each arm stores its own result, which spares a wide scalar a copy.
        match self {
            Self::Add => registers[result] = registers[a] + registers[b],
            Self::Subtract => registers[result] = registers[a] - registers[b],
            Self::Multiply => registers[result] = registers[a] * registers[b],
            Self::Divide => registers[result] = registers[a] / registers[b],
            Self::Negate => registers[result] = -registers[a],
            Self::Square => registers[result] = registers[a].square(),
            Self::SquaredError => registers[result] = (registers[a] - registers[b]).square(),
            Self::Slow(operation) => operation.perform(registers, [a, b, result]),
        }
    }
}

impl Slow {
    /// Kept out of line, so that the loop over the quick operations stays small.
    #[inline(never)]
    fn perform<S: Scalar>(self, registers: &mut [S], [a, b, result]: [usize; 3]) {
        registers[result] = match self {
            Self::WholePower(exponent) => registers[a].powi(exponent),
            Self::Root(degree) => registers[a].root(degree),
            Self::Power => registers[a].pow(registers[b]),
            Self::Max => registers[a].larger(registers[b]),
            Self::OnlyIf(relation) => registers[a].only_if(registers[b], relation),
            Self::Or => registers[a].or(registers[b]),
            Self::Call(function) => registers[a].apply(function),
        };
    }
}

#[derive(Clone, Copy, Debug)]
struct Instruction {
    operation: Operation,
    a: Register,
    b: Register,
    result: Register,
}

/// Some formulas of the same variables, compiled. The first registers hold the variables.
#[derive(Clone, Debug)]
pub struct Tape {
    instructions: Arc<[Instruction]>,
    constants: Arc<[Option<Number>]>,
    outputs: Arc<[Register]>,
}

impl Tape {
    /// A name that is not among `variables` evaluates as undefined.
    pub fn new(formulas: &[Expr], variables: &[Name]) -> Self {
        let mut compiler = Compiler {
            variables,
            instructions: Vec::new(),
            constants: vec![None; variables.len()],
            known_constants: BTreeMap::new(),
            known_results: HashMap::new(),
        };
        let outputs = formulas.iter().map(|formula| compiler.compile(formula)).collect();
        Self { instructions: compiler.instructions.into(), constants: compiler.constants.into(), outputs }
    }

    pub fn evaluator<S: Scalar>(&self) -> Evaluator<S> {
        let registers = self.constants.iter().map(|constant| S::of(constant.unwrap_or(Number::ZERO))).collect();
        Evaluator { tape: self.clone(), registers }
    }

    /// The number of instructions, as a measure of what one evaluation costs.
    pub fn cost(&self) -> usize {
        self.instructions.len()
    }
}

/// A tape with its working memory. Keep one to evaluate many points.
#[derive(Clone, Debug)]
pub struct Evaluator<S> {
    tape: Tape,
    registers: Vec<S>,
}

impl<S: Scalar> Evaluator<S> {
    /// The value of each formula at `point`, which has an entry for each variable.
    pub fn all(&mut self, point: &[S]) -> impl ExactSizeIterator<Item = S> {
        self.run(point);
        self.tape.outputs.iter().map(|output| self.registers[*output as usize])
    }

    /// The value of the first formula at `point`.
    #[inline]
    pub fn first(&mut self, point: &[S]) -> S {
        self.run(point);
        self.registers[self.tape.outputs[0] as usize]
    }

    #[inline]
    fn run(&mut self, point: &[S]) {
        let registers = self.registers.as_mut_slice();
        match (&mut *registers, point) {
            // To call on the system's copy takes as long as a short formula does.
            ([x, y, ..], [own_x, own_y]) => (*x, *y) = (*own_x, *own_y),
            (all, _) if all.len() >= point.len() => all[..point.len()].copy_from_slice(point),
            _ => {}
        }
        for Instruction { operation, a, b, result } in self.tape.instructions.iter() {
            operation.perform(registers, [*a as usize, *b as usize, *result as usize]);
        }
    }
}

struct Compiler<'a> {
    variables: &'a [Name],
    instructions: Vec<Instruction>,
    /// For each register, its value if that is known now.
    constants: Vec<Option<Number>>,
    known_constants: BTreeMap<Number, Register>,
    known_results: HashMap<(Operation, Register, Register), Register>,
}

impl Compiler<'_> {
    fn compile(&mut self, expr: &Expr) -> Register {
        match expr {
            Expr::Number(number) => self.constant(*number),
            Expr::Constant(constant) => self.constant(constant.number()),
            Expr::Variable(name) => match self.variables.iter().position(|variable| variable == name) {
                Some(index) => index as Register,
                None => self.constant(Number::rounded(f64::NAN)),
            },
            Expr::Negative(inner) => self.unary(Operation::Negate, inner),
            Expr::Call(function, inner) => self.unary(Operation::Slow(Slow::Call(*function)), inner),
            Expr::Sum(terms) => self.chain(terms, |term| match term {
                Expr::Negative(inner) => (Operation::Subtract, inner),
                _ => (Operation::Add, term),
            }),
            Expr::Product(factors) => self.chain(factors, |factor| (Operation::Multiply, factor)),
            Expr::Quotient(pair) => self.chain(pair.as_slice(), |bottom| (Operation::Divide, bottom)),
            Expr::Power(pair)
                if let (Expr::Sum(terms), true) = (&pair[0], pair[1] == 2.into())
                    && let [a, Expr::Negative(b)] = &**terms =>
            {
                let (a, b) = (self.compile(a), self.compile(b));
                self.emit(Operation::SquaredError, a, b)
            }
            Expr::Power(pair) => {
                let (base, exponent) = (self.compile(&pair[0]), self.compile(&pair[1]));
                self.power(base, exponent)
            }
            Expr::Apply(operator, operands) => match (operator, &operands[..]) {
                (Operator::Max, _) => self.chain(operands, |operand| (Operation::Slow(Slow::Max), operand)),
                (Operator::Min, _) => self.compile(&-Expr::apply(Operator::Max, operands.iter().map(|x| -x.clone()))),
                (Operator::Clip, [value, low, high]) => {
                    let raised = Expr::apply(Operator::Max, [value.clone(), low.clone()]);
                    self.compile(&Expr::apply(Operator::Min, [raised, high.clone()]))
                }
                (Operator::If, [condition, value, otherwise @ ..]) => self.choice(condition, value, otherwise.first()),
                (Operator::Relation(_) | Operator::Chain, _) => self.choice(expr, &1.into(), Some(&0.into())),
                (Operator::Factorial, [Expr::Number(n)]) => self.constant(Number::factorial(n.value() as u32)),
                // Vectors are first taken apart, by `Expr::entries`.
                _ => self.constant(Number::rounded(f64::NAN)),
            },
        }
    }

    /// Both pieces are worked out, and each is made undefined where it does not apply.
    fn choice(&mut self, condition: &Expr, value: &Expr, otherwise: Option<&Expr>) -> Register {
        let (mut holding, mut failing) = (self.compile(value), self.constant(Number::rounded(f64::NAN)));
        let otherwise = otherwise.map_or(failing, |piece| self.compile(piece));
        for (left, relation, right) in condition.comparisons() {
            let (left, right) = (self.compile(left), self.compile(right));
            let test = self.emit(Operation::Subtract, left, right);
            holding = self.emit(Operation::Slow(Slow::OnlyIf(relation)), holding, test);
            let fails_here = self.emit(Operation::Slow(Slow::OnlyIf(relation.negated())), otherwise, test);
            failing = self.emit(Operation::Slow(Slow::Or), failing, fails_here);
        }
        self.emit(Operation::Slow(Slow::Or), holding, failing)
    }

    fn power(&mut self, base: Register, exponent: Register) -> Register {
        let Some((power, degree)) = self.constants[exponent as usize].and_then(Number::power_and_root) else {
            return self.emit(Operation::Slow(Slow::Power), base, exponent);
        };
        let root = if degree == 1 { base } else { self.emit(Operation::Slow(Slow::Root(degree)), base, base) };
        match power {
            1 => root,
            2 => self.emit(Operation::Square, root, root),
            _ => self.emit(Operation::Slow(Slow::WholePower(power)), root, root),
        }
    }

    fn unary(&mut self, operation: Operation, inner: &Expr) -> Register {
        let argument = self.compile(inner);
        self.emit(operation, argument, argument)
    }

    fn chain(&mut self, parts: &[Expr], link: impl Fn(&Expr) -> (Operation, &Expr)) -> Register {
        let first = self.compile(&parts[0]);
        parts[1..].iter().fold(first, |so_far, part| {
            let (operation, operand) = link(part);
            let operand = self.compile(operand);
            self.emit(operation, so_far, operand)
        })
    }

    fn constant(&mut self, number: Number) -> Register {
        *self.known_constants.entry(number).or_insert_with(|| {
            self.constants.push(Some(number));
            self.constants.len() as Register - 1
        })
    }

    fn emit(&mut self, operation: Operation, a: Register, b: Register) -> Register {
        if let (Some(a), Some(b)) = (self.constants[a as usize], self.constants[b as usize]) {
            let mut registers = [a, b];
            operation.perform(&mut registers, [0, 1, 0]);
            return self.constant(registers[0]);
        }
        *self.known_results.entry((operation, a, b)).or_insert_with(|| {
            let result = self.constants.len() as Register;
            self.constants.push(None);
            self.instructions.push(Instruction { operation, a, b, result });
            result
        })
    }
}
