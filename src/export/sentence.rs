//! The engine's sentences, in any markup.

use super::markup::Markup;
use crate::lesson::latex::to_standard;
use crate::maths::{Dialect, TextPart, ToText};

pub fn sentence(text: &impl ToText, markup: &dyn Markup) -> String {
    let (mut out, mut latex) = (String::new(), String::new());
    let end_maths = |out: &mut String, latex: &mut String| {
        if !latex.is_empty() {
            if latex.trim_end().ends_with('=') || latex.trim_end().ends_with("\\approx") {
                latex.push_str("{}");
            }
            out.push_str(&markup.maths(std::mem::take(latex).trim(), false));
        }
    };
    for span in text.to_text().parts() {
        match span {
            TextPart::Formula(formula) => latex.extend([&formula.print(Dialect::Latex), " "]),
            TextPart::Symbols(symbols) if let Ok(standard) = to_standard(symbols) => {
                let is_link = matches!(*symbols, " = " | " ≈ ");
                // A browser never breaks a line inside one formula.
                if is_link && !latex.is_empty() {
                    end_maths(&mut out, &mut latex);
                    out.push_str(markup.break_point());
                }
                // A sign is spaced only on a side where something stands, if only an empty group.
                latex.extend([if is_link { "{}" } else { "" }, &standard, " "]);
            }
            TextPart::Symbols(words) => {
                end_maths(&mut out, &mut latex);
                out.push_str(&markup.words(words));
            }
            TextPart::Words(words) => {
                end_maths(&mut out, &mut latex);
                out.push_str(&markup.words(words));
            }
        }
    }
    end_maths(&mut out, &mut latex);
    out
}
