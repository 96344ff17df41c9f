//! Follows a lesson file as it is saved. The path is polled, since that survives saving by rename and works everywhere.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::{Block, Clear, Padding};

use crate::lesson::{Lesson, Report};
use crate::tui::Theme;
use crate::view::{Role, report_lines};

pub(super) const INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Watch {
    path: PathBuf,
    stamp: Option<(SystemTime, u64)>,
    /// What is wrong with the file as it stands.
    fault: Option<Report>,
}

impl Watch {
    pub fn new(path: PathBuf) -> Self {
        let mut watch = Self { path, stamp: None, fault: None };
        watch.stamp = watch.current_stamp();
        watch
    }

    fn current_stamp(&self) -> Option<(SystemTime, u64)> {
        let metadata = fs::metadata(&self.path).ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    /// The lesson, if it has been saved again and is sound.
    pub fn poll(&mut self) -> Option<Lesson> {
        let stamp = self.current_stamp();
        if std::mem::replace(&mut self.stamp, stamp) == stamp {
            return None;
        }
        let loaded = Lesson::load_checked(&self.path);
        self.fault = loaded.as_ref().err().cloned();
        loaded.ok()
    }

    /// Shows the fault over the foot of the last good version.
    pub fn draw(&self, frame: &mut Frame, area: Rect, theme: Theme) {
        let Some(report) = &self.fault else { return };
        let lines = report_lines(report, area.width.saturating_sub(4).into());
        let height = (lines.len().min(100) as u16 + 2).min(area.height * 3 / 4);
        let area = Rect { y: area.bottom() - height, height, ..area };
        let title = theme.line(&Role::Bad.line(" The file has a fault, so this is its last good version "));
        let block = Block::bordered().border_style(theme.style(Role::Bad)).title(title).padding(Padding::horizontal(1));
        frame.render_widget(Clear, area);
        theme.draw(frame, block.inner(area), &lines);
        frame.render_widget(block, area);
    }
}
