//! A screen that is only for reading: a whole solution, an author's key, a broken file's report.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::{Content, Stage, statement_lines};
use crate::engine::figure::Figure;
use crate::lesson::Item;
use crate::tui::{Context, Flow, Header, Key, Keys, Screen, Scroll};
use crate::view::working::{answer_line, solution_lines};
use crate::view::{Charset, Line, Role, Table};

type Layout = Box<dyn Fn(usize, Charset) -> Vec<Line>>;

pub struct Reading {
    title: String,
    lines: Layout,
    figure: Option<Figure>,
    stage: Stage,
}

impl Reading {
    /// `lines` lays the text out for a width.
    pub fn new(title: impl Into<String>, lines: impl Fn(usize, Charset) -> Vec<Line> + 'static) -> Self {
        Self { title: title.into(), lines: Box::new(lines), figure: None, stage: Stage::default() }
    }

    /// The whole worked solution.
    pub fn working(item: &Item) -> Self {
        let (solution, item) = (&item.question.solution, item.clone());
        let lines = move |width, charset| {
            let statement = statement_lines("", &item, false, width, charset);
            [statement, vec![Line::new()], solution_lines(&item.question.solution, width, charset)].concat()
        };
        Self { figure: solution.figure(solution.steps().len()), ..Self::new("The working", lines) }
    }

    /// The key, and what each slip would answer.
    pub fn key(item: &Item) -> Self {
        let item = item.clone();
        Self::new("The key", move |width, charset| {
            let mut lines = statement_lines("", &item, true, width, charset);
            lines.push(Line::new());
            lines.extend(answer_line(item.question.solution.answer()).hang(Role::Good.line("Key: "), width, charset));
            let mut slips = Table::new(["slip", "gives", "by"]).ruled();
            for (slip, value) in &item.question.slips {
                slips.row([Role::Code.line(slip), Role::Maths.line(value.marked()), Role::Muted.line(slip.title())]);
            }
            lines.push(Line::new());
            lines.extend(if item.question.slips.is_empty() {
                vec![Role::Muted.line("No slip gives another answer.")]
            } else {
                slips.lines(width, charset)
            });
            lines
        })
    }
}

impl Screen for Reading {
    type Action = Option<Scroll>;

    fn header(&self, _: &Context) -> Header {
        Header::new(&self.title)
    }

    fn keys(&self, _: &Context) -> Keys<Self::Action> {
        self.stage.pane.keys(Some).key(Key::ENTER, None, "done")
    }

    fn act(&mut self, action: Self::Action, _: &mut Context) -> Flow {
        action.map_or(Flow::Back, |scroll| {
            self.stage.pane.scroll(scroll);
            Flow::Stay
        })
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let lines = |width| (self.lines)(width, cx.theme.charset);
        // Working is wide, so it shares the screen with its picture only where there is plenty of room.
        self.stage.draw(
            frame,
            area,
            &Content { work_width: 76, ..Content::new(&lines, self.figure.as_ref()) },
            cx.theme,
        );
    }
}
