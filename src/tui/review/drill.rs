//! A sitting's questions in turn, and then how it went.

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::maths::counted;
use crate::study::{Card, Sitting, Source, Try};
use crate::tui::work::{Work, Worksheet};
use crate::tui::{Context, Flow, Header, Key, Keys, Pane, Screen, Scroll, TextField};
use crate::view::standing::{dots, labelled_mastery, percent};
use crate::view::{Line, Role, Table};

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Work(Work),
    Next,
    Another,
    Skip,
    Scroll(Scroll),
    Close,
}

pub struct Drill {
    title: &'static str,
    sitting: Sitting,
    /// `None` once the sitting is over.
    sheet: Option<Worksheet>,
    closing: Pane,
}

impl Drill {
    pub fn new(title: &'static str, sitting: Sitting, cx: &mut Context) -> Self {
        let mut drill = Self { title, sitting, sheet: None, closing: Pane::default() };
        drill.serve(cx);
        drill
    }

    fn serve(&mut self, cx: &mut Context) {
        let seed = cx.next_seed();
        self.sheet = self.sitting.serve(seed, cx.store.progress()).map(|variant| {
            let fade = cx.store.progress().fade(&variant.item.skill, cx.now());
            let record = Try::new(variant.slot.place(), &variant.item.skill, Source::Review);
            Worksheet::new(variant.text, variant.item, variant.figure, fade, Some(record))
        });
    }

    fn is_missed(&self) -> bool {
        self.sheet.as_ref().and_then(|sheet| sheet.record.as_ref()).is_some_and(Try::is_missed)
    }

    /// One skill alone needs no summing up.
    fn is_single(&self) -> bool {
        self.sitting.cards.len() == 1
    }

    fn closing_lines(&self, width: usize, cx: &Context) -> Vec<Line> {
        let (cards, charset) = (&self.sitting.cards, cx.theme.charset);
        let clean = cards.iter().filter(|card| card.is_cleared && card.misses == 0).count();
        let mut table = Table::default();
        for card in cards {
            let now = labelled_mastery(cx.store.progress().mastery(&card.topic.skill, cx.now()), charset);
            let story = match card {
                Card { is_cleared: false, .. } => "skipped".into(),
                Card { misses: 0, .. } => format!("from {}", percent(card.mastery_before)),
                Card { misses, .. } => format!("on try {}", misses + 1),
            };
            table.row([dot(card).plain(" ").plain(&card.topic.title), now, Role::Muted.line(story)]);
        }
        let verdict = format!("{clean} of {} right first time.", counted(cards.len(), "skill"));
        [vec![Role::Heading.line("That is all for now"), verdict.into(), Line::new()], table.lines(width, charset)]
            .concat()
    }
}

fn dot(card: &Card) -> Line {
    match card {
        Card { is_cleared: true, .. } => Role::Good.line("●"),
        Card { misses: 1.., .. } => Role::Warn.line("◐"),
        _ => Role::Muted.line("○"),
    }
}

impl Screen for Drill {
    type Action = Action;

    fn header(&self, cx: &Context) -> Header {
        let (header, cards) = (Header::new(self.title), &self.sitting.cards);
        let Some(current) = self.sitting.current() else { return header };
        let header = header.crumb(&cards[current].topic.title);
        if self.is_single() {
            return header.status(labelled_mastery(
                cx.store.progress().mastery(&cards[current].topic.skill, cx.now()),
                cx.theme.charset,
            ));
        }
        let dots = dots(cards.len(), Some(current), cx.theme.charset, |at| dot(&cards[at]));
        header.status(dots.muted(format_args!("  {} left", self.sitting.left())))
    }

    fn keys(&self, _: &Context) -> Keys<Action> {
        let Some(sheet) = &self.sheet else {
            return Keys::new().key(Key::ENTER, Action::Close, "done").and(self.closing.keys(Action::Scroll));
        };
        let keys = match (sheet.is_finished(), self.is_missed(), self.is_single()) {
            (false, _, is_single) => {
                return sheet
                    .keys(Action::Work)
                    .when(!is_single, |keys| keys.key(Key::PAGE_DOWN, Action::Skip, "skip"));
            }
            (true, true, true) => Keys::new().key(Key::ENTER, Action::Next, "one more"),
            (true, true, false) => Keys::new().key(Key::ENTER, Action::Next, "next; this skill will come back"),
            (true, false, true) => {
                Keys::new().key(Key::ENTER, Action::Close, "done").key('n', Action::Another, "another")
            }
            (true, false, false) => Keys::new().key(Key::ENTER, Action::Next, "next").or(Key::PAGE_DOWN),
        };
        keys.and(sheet.keys(Action::Work))
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Flow {
        match action {
            Action::Work(work) => return self.sheet.as_mut().map_or(Flow::Stay, |sheet| sheet.act(work, cx)),
            Action::Scroll(scroll) => {
                self.closing.scroll(scroll);
                return Flow::Stay;
            }
            Action::Close => return Flow::Back,
            Action::Next => self.sitting.finish(self.is_missed()),
            Action::Skip => self.sitting.skip(),
            Action::Another => {}
        }
        self.serve(cx);
        Flow::Stay
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        if let Some(sheet) = &mut self.sheet {
            sheet.draw(frame, area, cx);
        } else {
            let lines = self.closing_lines(area.width.into(), cx);
            self.closing.draw(frame, area, &lines, cx.theme);
        }
    }

    fn field(&mut self) -> Option<&mut TextField> {
        self.sheet.as_mut()?.field()
    }
}
