//! A list to choose from. Glyphs mark the cursor and the ticks, so it works without colour.

use std::collections::BTreeSet;

use ratatui::{Frame, layout::Rect};

use super::{Key, Keys, Pane, Theme};
use crate::view::{Charset, Line, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    Previous,
    Next,
    /// Moves to an item.
    At(usize),
    /// Moves to an item, and ticks or unticks it if the list has ticks.
    Toggle(usize),
}

#[derive(Clone, Debug)]
pub struct PickList {
    /// These may be replaced, to show marks say, and the choice is kept.
    pub items: Vec<Line>,
    cursor: usize,
    ticked: Option<BTreeSet<usize>>,
    numbered: bool,
    pane: Pane,
}

impl PickList {
    pub fn one(items: impl IntoIterator<Item = impl Into<Line>>) -> Self {
        let items = items.into_iter().map(Into::into).collect();
        Self { items, cursor: 0, ticked: None, numbered: false, pane: Pane::default() }
    }

    pub fn many(items: impl IntoIterator<Item = impl Into<Line>>, ticked: impl IntoIterator<Item = usize>) -> Self {
        Self { ticked: Some(ticked.into_iter().collect()), ..Self::one(items) }
    }

    /// Shows numbers, and lets the digit keys choose.
    pub fn numbered(self) -> Self {
        Self { numbered: true, ..self }
    }

    pub fn cursor(&self) -> usize {
        self.cursor.min(self.items.len().saturating_sub(1))
    }

    /// The ticked items in order or, where only one is picked, the one at the cursor.
    pub fn chosen(&self) -> Vec<usize> {
        let is_chosen = |at: &usize| self.ticked.as_ref().map_or(*at == self.cursor(), |ticked| ticked.contains(at));
        (0..self.items.len()).filter(is_chosen).collect()
    }

    /// Enter is left to the screen.
    pub fn keys<A: Clone>(&self, action: impl Fn(Pick) -> A) -> Keys<A> {
        let digits = ('1'..='9').zip(0..self.items.len()).map(|(digit, at)| (digit, Pick::Toggle(at)));
        let ends = [(Key::HOME, Pick::At(0)), (Key::END, Pick::At(usize::MAX))];
        Keys::new()
            .when(self.ticked.is_some(), |keys| keys.key(Key::SPACE, Pick::Toggle(self.cursor()), "tick"))
            .group([(Key::UP, Pick::Previous), (Key::DOWN, Pick::Next)], "move")
            .or('k')
            .or('j')
            .when(self.numbered, |keys| keys.group(digits, "choose by number").help_only())
            .group(ends, "go to the first or last")
            .help_only()
            .map(action)
    }

    pub fn apply(&mut self, pick: Pick) {
        let Some(last) = self.items.len().checked_sub(1) else { return };
        self.cursor = match pick {
            Pick::Previous => self.cursor().checked_sub(1).unwrap_or(last),
            Pick::Next => (self.cursor() + 1) % (last + 1),
            Pick::At(at) | Pick::Toggle(at) => at.min(last),
        };
        if let (Pick::Toggle(_), Some(ticked)) = (pick, &mut self.ticked)
            && !ticked.remove(&self.cursor)
        {
            ticked.insert(self.cursor);
        }
    }

    /// The whole list, for measuring it or setting it among other lines.
    pub fn lines(&self, width: usize, charset: Charset) -> Vec<Line> {
        self.blocks(width, charset).concat()
    }

    /// Scrolls to keep the cursor in sight.
    pub fn draw(&mut self, frame: &mut Frame, area: Rect, theme: Theme) {
        let blocks = self.blocks(area.width.into(), theme.charset);
        let rows_in = |count| blocks.iter().take(count).map(Vec::len).sum();
        self.pane.reveal(rows_in(self.cursor())..rows_in(self.cursor() + 1));
        self.pane.draw(frame, area, &blocks.concat(), theme);
    }

    fn blocks(&self, width: usize, charset: Charset) -> Vec<Vec<Line>> {
        let digits = self.items.len().to_string().len();
        let block = |(at, item): (usize, &Line)| {
            let is_current = at == self.cursor();
            let mut marker = Role::Heading.line(if is_current { "▸ " } else { "  " });
            if self.numbered {
                marker = marker.muted(format_args!("{:>digits$}  ", at + 1));
            }
            marker = match &self.ticked {
                Some(ticked) if ticked.contains(&at) => marker.accent(charset.pick("[●] ", "[x] ")),
                Some(_) => marker.muted("[ ] "),
                None => marker,
            };
            item.clone().tinted(if is_current { Role::Strong } else { Role::Plain }).hang(marker, width, charset)
        };
        self.items.iter().enumerate().map(block).collect()
    }
}
