//! The list of every key that works on the screen beneath.

use ratatui::{
    Frame,
    layout::{Constraint::Length, Rect},
    widgets::{Block, BorderType, Padding},
};

use super::{Keys, Pane, Theme, field::EDITING_KEYS};
use crate::view::{Align, Line, Role, Table};

/// The border and padding, across.
const FRAME_WIDTH: usize = 6;

#[derive(Default)]
pub(super) struct Help {
    pub pane: Pane,
}

impl Help {
    pub fn draw<A>(&mut self, frame: &mut Frame, area: Rect, keys: &Keys<A>, typing: bool, theme: Theme) {
        let mut table = Table::default().aligned([Align::Right]);
        for entry in &keys.entries {
            let others = entry.other_names(theme.charset).map(|names| Role::Muted.line(" or ").accent(names));
            let names = Role::Accent.line(entry.names(theme.charset)).then(others.unwrap_or_default());
            table.row([names, entry.explanation.as_deref().unwrap_or(&entry.label).into()]);
        }
        if typing {
            table.row([Line::new()]);
            for (names, meaning) in EDITING_KEYS {
                table.row([Role::Accent.line(names), meaning.into()]);
            }
        }
        let width = (table.width(theme.charset) + FRAME_WIDTH).min(area.width.into());
        let lines = table.lines(width.saturating_sub(FRAME_WIDTH), theme.charset);
        let padding = u16::from(lines.len() + 4 <= area.height.into());
        let card = area.centered(Length(width as u16), Length(lines.len() as u16 + 2 + 2 * padding));
        let block = Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(theme.style(Role::Muted))
            .padding(Padding::symmetric(2, padding))
            .title(theme.line(&Role::Heading.line(" Keys ")).centered());
        self.pane.draw(frame, block.inner(card), &lines, theme);
        frame.render_widget(block, card);
    }
}
