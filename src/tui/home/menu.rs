//! Home's menu: Continue, the lessons, and the tools.

use ratatui::Frame;
use ratatui::layout::{Constraint::Length, Layout, Rect};

use super::entry::{Entry, Tool, file_name};
use super::{Home, is_new};
use crate::study::{Bookmark, LessonStanding};
use crate::tui::Context;
use crate::view::standing::meter;
use crate::view::{Charset, Line, Role};

/// The columns taken by the cursor and an entry's number or key.
const MARGIN: usize = 6;
const TOOL_NAME: usize = 12;
/// With fewer rows than this for the lessons, the whole menu scrolls instead of them alone.
const FEWEST_LESSONS: u16 = 5;

impl Home {
    pub(super) fn draw_menu(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let rows: Vec<_> = self.entries.iter().map(|&entry| self.row(entry, area.width.into(), cx)).collect();
        let (first, rest) = rows.split_at(1);
        let (lessons, tools) = rest.split_at(rest.len() - Tool::ALL.len());
        let cursor = self.list.cursor();
        let room = area.height.saturating_sub(3 + tools.len() as u16);
        if room < FEWEST_LESSONS {
            self.lessons.reveal(cursor..cursor + 1);
            return self.lessons.draw(frame, area, &rows, cx.theme);
        }
        // A tall screen lets the lessons breathe.
        let pitch = if usize::from(room) > 2 * lessons.len() { 2 } else { 1 };
        let spaced = lessons.iter().flat_map(|row| [row.clone(), Line::new()].into_iter().take(pitch));
        let spaced: Vec<_> = spaced.collect();
        let heights = [pitch as u16, room.min(spaced.len().min(1000) as u16), tools.len() as u16].map(Length);
        let [top, middle, bottom] = Layout::vertical(heights).spacing(1).areas(area);
        if (1..=lessons.len()).contains(&cursor) {
            self.lessons.reveal(pitch * (cursor - 1)..pitch * cursor);
        }
        cx.theme.draw(frame, top, first);
        self.lessons.draw(frame, middle, &spaced, cx.theme);
        cx.theme.draw(frame, bottom, tools);
    }

    fn row(&self, entry: Entry, width: usize, cx: &Context) -> Line {
        let (charset, is_selected) = (cx.theme.charset, entry == self.selected());
        let name = |text: &str| if is_selected { Role::Heading } else { Role::Plain }.line(text);
        let line = Role::Heading.line(if is_selected { "▸ " } else { "  " });
        let rest = match entry {
            Entry::Continue => {
                let word = if is_new(cx) { "Start" } else { "Continue" };
                name(word).tinted(Role::Strong).plain("  ").then(self.destination(width.saturating_sub(12), cx))
            }
            Entry::Lesson(index) => {
                let lesson = &self.syllabus.lessons[index];
                let standing = self.syllabus.standing(lesson, cx.store.progress(), cx.now());
                let gauge = solved_gauge(standing, if width >= 50 { 10 } else { 6 }, charset);
                let tick = Role::Good.line(if standing.is_finished { charset.pick("✓ ", "* ") } else { "  " });
                let title = name(&lesson.title).padded(width.saturating_sub(MARGIN + gauge.width() + 3), charset);
                Role::Muted.line(format_args!("{:>2}  ", index + 1)).then(title).plain(" ").then(tick).then(gauge)
            }
            Entry::Broken(index) => {
                let title = name(&file_name(&self.broken[index])).padded(width.saturating_sub(MARGIN + 7), charset);
                Role::Bad.line(charset.pick(" ✗  ", " x  ")).then(title).bad(" broken")
            }
            Entry::Tool(tool) => {
                let due = if tool == Tool::Review { self.syllabus.due(cx.store.progress(), cx.now()).len() } else { 0 };
                let gist =
                    if due > 0 { Role::Warn.line(format_args!("{due} due")) } else { Role::Muted.line(tool.gist()) };
                let key = Role::Accent.line(format_args!(" {}  ", tool.key()));
                key.then(name(tool.name()).padded(TOOL_NAME, charset)).then(gist)
            }
        };
        line.then(rest).clip(width, charset)
    }

    /// Where Continue leads.
    fn destination(&self, width: usize, cx: &Context) -> Line {
        let Some(Bookmark { lesson, page }) = &self.bookmark else { return Role::Muted.line("with review") };
        let page = if *page == 0 { String::new() } else { format!(", page {}", page + 1) };
        Role::Muted.line(&lesson.title).clip(width.saturating_sub(page.len()), cx.theme.charset).muted(page)
    }
}

/// A bar of the exercises solved, and their count.
fn solved_gauge(LessonStanding { solved, exercises, .. }: LessonStanding, width: usize, charset: Charset) -> Line {
    if exercises == 0 {
        return Line::new();
    }
    meter(solved as f64 / exercises as f64, width, charset).muted(format_args!(" {solved:>2}/{exercises:<2}"))
}
