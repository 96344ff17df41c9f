//! The common subset of LaTeX, set on one line of Unicode: `x_{t+1} = x_t - \eta \nabla f` is `xₜ₊₁ = xₜ − η∇f`.

mod atom;
mod reader;
mod symbols;

use std::{fmt, ops::Range};

use pulldown_cmark::{Event, Options, Parser};

pub use symbols::{Script, greek_name};

/// The dialect that lesson text is written in.
pub const MARKDOWN: Options = Options::ENABLE_MATH.union(Options::ENABLE_TABLES);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LatexError {
    /// Bytes of the source.
    pub span: Range<usize>,
    pub message: String,
    /// What was probably meant, to stand in place of the span.
    pub suggestion: Option<String>,
}

impl fmt::Display for LatexError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.suggestion.iter().try_for_each(|meant| write!(f, "; did you mean `{meant}`?"))
    }
}

impl std::error::Error for LatexError {}

/// `source` is what stands between the dollar signs.
pub fn to_unicode(source: &str) -> Result<String, LatexError> {
    reader::read(source).map(|atoms| atom::set(&atoms).trim().to_owned())
}

/// Part of a formula that has lines to itself.
#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Matrix(Vec<Vec<String>>),
}

/// The formula, cut at each matrix that can be set on several lines.
pub fn pieces(source: &str) -> Result<Vec<Piece>, LatexError> {
    let atoms = reader::read(source)?;
    let (line, mut pieces) = (atom::set(&atoms), Vec::new());
    let mut rest = line.trim();
    for matrix in atoms.into_iter().filter(|atom| atom.rows.len() > 1) {
        if let Some((before, after)) = rest.split_once(&atom::flat(&matrix.rows)) {
            pieces.extend([Piece::Text(before.into()), Piece::Matrix(matrix.rows)]);
            rest = after;
        }
    }
    pieces.push(Piece::Text(rest.into()));
    Ok(pieces)
}

/// The fault in each bad formula of a Markdown text, with spans into that text.
pub fn errors_in(markdown: &str) -> Vec<LatexError> {
    let events = Parser::new_ext(markdown, MARKDOWN).into_offset_iter();
    let errors = events.filter_map(|(event, whole)| {
        let (Event::InlineMath(source) | Event::DisplayMath(source)) = event else { return None };
        let error = to_unicode(&source).err()?;
        // Inside a quote or a table the formula may differ from the bytes it came from.
        let start = markdown[whole.clone()].find(&*source).map(|offset| whole.start + offset);
        let span = start.map_or(whole, |start| start + error.span.start..start + error.span.end);
        Some(LatexError { span, ..error })
    });
    errors.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_read_as_in_a_textbook() {
        for (latex, unicode) in [
            (r"x_{t+1} = x_t - \eta \nabla f(x_t)", "xₜ₊₁ = xₜ − η∇f(xₜ)"),
            (r"-x^2+(-3)x=-1", "−x² + (−3)x = −1"),
            (r"H^{-1}\nabla f, 2X^T(Xw-y), X^\top X", "H⁻¹∇f, 2Xᵀ(Xw − y), XᵀX"),
            (r"\frac{1}{2}x^2 + \frac13 x + \frac{1}{2}", "½x² + (1/3)x + 1/2"),
            (r"\frac{t-1}{t+2} \le \frac{1}{2a}", "(t − 1)/(t + 2) ≤ 1/(2a)"),
            (r"x - \frac{f'(x)}{f''(x)}", "x − f′(x)/f″(x)"),
            (r"\frac{\partial^2 f}{\partial x \partial y}", "∂²f/∂x∂y"),
            (r"0<\alpha<2/\lambda_{\max}", "0 < α < 2/λₘₐₓ"),
            (r"\sqrt{2} + \sqrt{x+1} + \sqrt{2}x + \sqrt[3]{x}", "√2 + √(x + 1) + √2 x + ³√x"),
            (r"\|\nabla f\|^2 - |-x| - |1 - \alpha c|", "‖∇f‖² − |−x| − |1 − αc|"),
            (r"e^{-x^2} + x^{1/2} + x^* + x^10", "e^(−x²) + x^(1/2) + x* + x¹⁰"),
            (r"f_{xx} f_{yy} - f_{xy}^2", "f_xx f_yy − f_xy²"),
            (r"2\sin x + \ln(1+x) + \cos^2 x", "2 sin x + ln(1 + x) + cos² x"),
            (r"\sum_{i=1}^n \left( y_i \cdot 2 \right) \times 3", "∑ᵢ₌₁ⁿ (yᵢ·2) × 3"),
            (r"\begin{bmatrix} 2 & -1 \\ -1 & 2 \end{bmatrix}", "[2 −1; −1 2]"),
            (r"\begin{pmatrix} x+1 & 0 \\ 0 & 2 \\ \end{pmatrix}", "[x + 1, 0; 0, 2]"),
            (r"\partial f/\partial x + 1/\alpha x", "∂f/∂x + 1/α x"),
            (r"[2 -1; -1 2]", "[2 −1; −1 2]"),
            (r"\mathbf{x} \text{ if } a\,b \quad c \to 0", "x if a b   c → 0"),
            ("xₜ − α∇f ≈ 1/2 x + 1e-3 + 12,000", "xₜ − α∇f ≈ 1/2 x + 1e-3 + 12,000"),
        ] {
            assert_eq!(to_unicode(latex).as_deref(), Ok(unicode));
        }
    }

    #[test]
    fn a_fault_is_placed_and_a_spelling_offered() {
        let text = r"Step by $2\alhpa$.";
        let error = &errors_in(text)[0];
        assert_eq!(&text[error.span.clone()], r"\alhpa");
        assert_eq!(error.suggestion.as_deref(), Some(r"\alpha"));
    }

    #[test]
    fn broken_formulas_are_refused() {
        let deep = [r"\sqrt".repeat(10_000), "{".repeat(10_000), "x^{".repeat(10_000)];
        let short = ["x^", "{x", "x}", r"\frac{1}", "\\", "a & b", r"\begin{bmatrix} 1", r"\text{a", "x^(2)"];
        for source in short.into_iter().chain(deep.iter().map(String::as_str)) {
            assert!(to_unicode(source).is_err(), "{source}");
        }
    }
}
