//! A window on lines that may not all fit.

use std::ops::Range;

use ratatui::{Frame, layout::Rect};

use super::{Key, Keys, Theme};
use crate::view::{Line, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scroll {
    Up,
    Down,
    PageUp,
    PageDown,
    Top,
    Bottom,
}

#[derive(Clone, Debug, Default)]
pub struct Pane {
    top: usize,
    /// As last drawn.
    rows: usize,
    hidden: usize,
    wanted: Option<Range<usize>>,
}

impl Pane {
    /// Whether some lines were hidden when it was last drawn.
    pub fn overflows(&self) -> bool {
        self.hidden > 0
    }

    pub fn has_more_below(&self) -> bool {
        self.top < self.hidden
    }

    /// None while everything fits. List a screen's own keys first, to keep any of these for itself.
    pub fn keys<A: Clone>(&self, action: impl Fn(Scroll) -> A) -> Keys<A> {
        let keys = Keys::new().when(self.overflows(), |keys| {
            keys.group([(Key::UP, Scroll::Up), (Key::DOWN, Scroll::Down)], "scroll")
                .group([(Key::PAGE_UP, Scroll::PageUp), (Key::PAGE_DOWN, Scroll::PageDown)], "scroll by a screenful")
                .help_only()
        });
        keys.map(action)
    }

    pub fn scroll(&mut self, scroll: Scroll) {
        let page = self.rows.saturating_sub(1).max(1);
        self.top = match scroll {
            Scroll::Up => self.top.min(self.hidden).saturating_sub(1),
            Scroll::Down => self.top.saturating_add(1),
            Scroll::PageUp => self.top.min(self.hidden).saturating_sub(page),
            Scroll::PageDown => self.top.saturating_add(page),
            Scroll::Top => 0,
            Scroll::Bottom => usize::MAX,
        };
    }

    /// The next draw moves as little as will show these lines, or the first of them.
    pub fn reveal(&mut self, lines: Range<usize>) {
        self.wanted = Some(lines);
    }

    /// When lines are hidden, the last row says which way they lie.
    pub fn draw(&mut self, frame: &mut Frame, area: Rect, lines: &[Line], theme: Theme) {
        let height = usize::from(area.height);
        self.rows = height - usize::from(lines.len() > height && height > 1);
        self.hidden = lines.len().saturating_sub(self.rows);
        if let Some(wanted) = self.wanted.take() {
            self.top = self.top.max(wanted.end.saturating_sub(self.rows)).min(wanted.start);
        }
        self.top = self.top.min(self.hidden);
        let mut shown: Vec<_> = lines[self.top..].iter().take(self.rows).cloned().collect();
        if self.overflows() {
            let arrows = [(self.top > 0, "▲ "), (self.has_more_below(), "▼ ")];
            let arrows: String = arrows.iter().filter(|arrow| arrow.0).map(|arrow| arrow.1).collect();
            shown.push(Role::Accent.line(arrows).muted("more"));
        }
        theme.draw(frame, area, &shown);
    }
}
