//! An author's own wrong answers, with one draw's numbers in them.

use crate::engine::{Form, Step, Value};
use crate::grade::{Entries, Question, Verdict, WrongAnswer, read};
use crate::lesson::prose::Holes;
use crate::lesson::refusal::Refusal;
use crate::lesson::report::Fault;
use crate::lesson::template::WrittenWrong;
use crate::maths::notation::Snippet;

pub fn add(question: &mut Question, written: &[WrittenWrong], unsolved: Holes) -> Result<(), Refusal> {
    let holes = Holes { solution: Some(&question.solution), ..unsolved };
    let step = question.solution.answer();
    let filled = |wrong: &WrittenWrong| {
        let value = value(wrong, step, &holes)?;
        if question.mark_step(step, &Entries::default(), &format!("{value:#}")).verdict == Verdict::Correct {
            let fault = Fault::new(wrong.answer.span(), "a wrong answer is the same as the key");
            return Err(Refusal::Poor(fault.help("change it, or the numbers")));
        }
        Ok(WrongAnswer { step: step.id, value, why: wrong.why.plain(&holes)? })
    };
    question.wrong = written.iter().map(filled).collect::<Result<_, _>>()?;
    Ok(())
}

/// The numbers are put in, and then it is read just as a learner's answer is.
fn value(wrong: &WrittenWrong, step: &Step, holes: &Holes) -> Result<Value, Fault> {
    let text = match (wrong.answer.notation(holes)?, &step.value) {
        // Only numbers can be given to the reader as names.
        (text, Value::Formulas(key)) if key.len() == 1 => text.replace("answer", &format!("({:#})", key[0])),
        (text, _) => text,
    };
    let (snippet, scope) = (Snippet::new(&text), holes.scope(&text));
    let has_arrays = matches!(&step.form, Form::Formulas(form) if form.arrays.is_some());
    let scope = if has_arrays { scope.with_arrays() } else { scope };
    let formula = |entry: Snippet| entry.formula(&scope);
    let filled = match (holes.named(snippet.text()), &step.value) {
        (Some(value), _) => Ok(value),
        (None, Value::Range(_)) => snippet.range(&scope).map(Value::Range),
        (None, key) if is_matrix(key) => snippet.matrix(formula).map(Value::Formulas),
        (None, _) => {
            snippet.listed().into_iter().map(formula).collect::<Result<Vec<_>, _>>().map(|all| Value::formulas(&all))
        }
    };
    let as_formulas = filled.ok().map(|value| read(step, &format!("{value:#}")));
    match (as_formulas, read(step, &text)) {
        (Some(Ok(value)), _) | (_, Ok(value)) => Ok(value),
        (Some(Err(error)), _) | (None, Err(error)) => {
            let fault = Fault::new(wrong.answer.span(), format!("this cannot be read as an answer: {}", error.fault));
            Err(fault.help(format!("give it the same form as the key, {}", step.value)))
        }
    }
}

fn is_matrix(value: &Value) -> bool {
    match value {
        Value::Numbers(entries) => entries.ncols() > 1,
        Value::Formulas(entries) => entries.ncols() > 1,
        _ => false,
    }
}
