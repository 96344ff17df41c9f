//! A line of text being typed.

use crossterm::event::{KeyCode, KeyModifiers};
use ratatui::{Frame, layout::Rect, widgets::Paragraph};
use tui_input::{Input, InputRequest};

use super::{Key, Theme};
use crate::view::{Line, Role, printable};

pub(super) const MAX_LENGTH: usize = 4000;

pub(super) const EDITING_KEYS: [(&str, &str); 3] = [
    ("ctrl-a/ctrl-e", "go to the start or end of the line"),
    ("ctrl-u/ctrl-k", "cut to the start or end"),
    ("ctrl-w/ctrl-y", "cut a word, or put back what was cut"),
];

pub(super) enum Edit {
    Changed,
    Unchanged,
    TooLong,
}

/// Return it from [`super::Screen::field`] to give it focus.
#[derive(Clone, Debug, Default)]
pub struct TextField {
    input: Input,
    /// Columns hidden to the left.
    scroll: usize,
    /// Typing replaces the text, while any other key begins to mend it.
    is_spent: bool,
}

impl TextField {
    pub fn new(text: &str) -> Self {
        Self { input: Input::new(printable(text)), ..Self::default() }
    }

    /// Marks the text as used, such as an answer that was wrong.
    pub fn spend(&mut self) {
        self.is_spent = true;
    }

    pub fn text(&self) -> &str {
        self.input.value()
    }

    /// The columns that text and cursor take when nothing is hidden.
    pub fn width(&self, theme: Theme) -> usize {
        Line::from(self.text()).spelt(theme.charset).width() + 1
    }

    /// Draws `prompt` and the text on the first row of `area`, and puts the terminal's cursor there.
    pub fn draw(&mut self, frame: &mut Frame, area: Rect, prompt: &Line, theme: Theme) {
        let Some(row) = area.intersection(frame.area()).rows().next().filter(|row| !row.is_empty()) else { return };
        let prompt = prompt.clip(usize::from(row.width) * 2 / 3, theme.charset);
        let indent = prompt.width() as u16;
        let slot = Rect { x: row.x + indent, width: row.width - indent, ..row };
        let room = usize::from(slot.width);
        let before: String = self.text().chars().take(self.input.cursor()).collect();
        let cursor = Line::from(before).spelt(theme.charset).width();
        let furthest = self.width(theme).saturating_sub(room);
        self.scroll = self.scroll.min(furthest).clamp((cursor + 1).saturating_sub(room), cursor);
        theme.draw(frame, row, &[prompt]);
        frame.render_widget(
            Paragraph::new(theme.line(&if self.is_spent { Role::Muted } else { Role::Plain }.line(self.text())))
                .scroll((0, self.scroll as u16)),
            slot,
        );
        frame.set_cursor_position((slot.x + (cursor - self.scroll) as u16, slot.y));
    }

    pub(super) fn press(&mut self, key: Key) -> Edit {
        match (key.typed(), request(key)) {
            (Some(c), _) => self.insert(&c.to_string()),
            (None, Some(request)) => self.apply([request]),
            (None, None) => Edit::Unchanged,
        }
    }

    /// All of `text` or none of it, since part of a formula is another formula.
    pub(super) fn insert(&mut self, text: &str) -> Edit {
        let text = printable(text);
        if text.chars().count() > MAX_LENGTH {
            Edit::TooLong
        } else {
            let clear = self.is_spent.then_some(InputRequest::DeleteLine);
            self.apply(clear.into_iter().chain(text.chars().map(InputRequest::InsertChar)))
        }
    }

    fn apply(&mut self, requests: impl IntoIterator<Item = InputRequest>) -> Edit {
        let mut edited = self.input.clone();
        for request in requests {
            edited.handle(request);
        }
        if edited.value().chars().count() > MAX_LENGTH.max(self.text().chars().count()) {
            return Edit::TooLong;
        }
        let edit = if edited.value() == self.text() { Edit::Unchanged } else { Edit::Changed };
        (self.input, self.is_spent) = (edited, false);
        edit
    }
}

/// Readline's keys. tui-input's own table wants a Meta key that terminals report as Alt.
fn request(key: Key) -> Option<InputRequest> {
    use KeyCode::{Backspace, Char, Delete, End, Home, Left, Right};
    const CTRL: KeyModifiers = KeyModifiers::CONTROL;
    const ALT: KeyModifiers = KeyModifiers::ALT;
    Some(match (key.code, key.modifiers) {
        (Left, CTRL | ALT) | (Char('b'), ALT) => InputRequest::GoToPrevWord,
        (Right, CTRL | ALT) | (Char('f'), ALT) => InputRequest::GoToNextWord,
        (Backspace, CTRL | ALT) | (Char('w'), CTRL) => InputRequest::DeletePrevWord,
        (Delete, CTRL) | (Char('d'), ALT) => InputRequest::DeleteNextWord,
        (Left, _) | (Char('b'), CTRL) => InputRequest::GoToPrevChar,
        (Right, _) | (Char('f'), CTRL) => InputRequest::GoToNextChar,
        (Home, _) | (Char('a'), CTRL) => InputRequest::GoToStart,
        (End, _) | (Char('e'), CTRL) => InputRequest::GoToEnd,
        (Backspace, _) | (Char('h'), CTRL) => InputRequest::DeletePrevChar,
        (Delete, _) | (Char('d'), CTRL) => InputRequest::DeleteNextChar,
        (Char('u'), CTRL) => InputRequest::DeleteFromStart,
        (Char('k'), CTRL) => InputRequest::DeleteTillEnd,
        (Char('y'), CTRL) => InputRequest::Yank,
        _ => return None,
    })
}
