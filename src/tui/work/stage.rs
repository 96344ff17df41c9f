//! Shares out a page among its prose, its working, its picture and its answer.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::grid::append;
use crate::engine::figure::Figure;
use crate::plot::{Plot, PlotState};
use crate::tui::{Pane, Theme};
use crate::view::Line;

/// From this width the picture has a column of its own.
const WIDE: u16 = 112;
/// Longer lines of text are hard to read.
const MEASURE: u16 = 88;
const GUTTER: u16 = 2;
const NARROWEST_TEXT: u16 = 40;
const SMALLEST_PLOT: (u16, u16) = (30, 9);
const ROOMY_PLOT: u16 = 11;

/// Lines that are laid out for whatever width they are given.
pub type Block<'a> = &'a dyn Fn(usize) -> Vec<Line>;

pub struct Content<'a> {
    pub prose: Block<'a>,
    /// The working, and which of its lines must be in sight.
    pub work: &'a dyn Fn(usize) -> (Vec<Line>, Range<usize>),
    /// The width at which the working is not squeezed.
    pub work_width: usize,
    /// Feedback and hints, which follow the working.
    pub notes: Block<'a>,
    pub input_height: &'a dyn Fn(usize) -> usize,
    pub figure: Option<&'a Figure>,
}

impl<'a> Content<'a> {
    /// Prose, perhaps with a picture, and nothing else.
    pub fn new(prose: Block<'a>, figure: Option<&'a Figure>) -> Self {
        Self {
            prose,
            work: &|_| (Vec::new(), 0..0),
            work_width: 0,
            notes: &|_| Vec::new(),
            input_height: &|_| 0,
            figure,
        }
    }

    /// The blocks one under another, and which lines to keep in sight.
    fn flow(&self, with_prose: bool, width: u16) -> (Vec<Line>, Range<usize>) {
        let width = usize::from(width);
        let mut lines = if with_prose { (self.prose)(width) } else { Vec::new() };
        let (work, focus) = (self.work)(width);
        let work = append(&mut lines, work);
        let notes = append(&mut lines, (self.notes)(width))..lines.len();
        let sight = if notes.is_empty() { work + focus.start..work + focus.end } else { notes };
        (lines, if sight.is_empty() { 0..0 } else { sight })
    }

    /// The rows that the input takes, with a blank one above it.
    fn input_rows(&self, width: u16) -> u16 {
        match (self.input_height)(width.into()).min(100) as u16 {
            0 => 0,
            rows => rows + 1,
        }
    }
}

#[derive(Default)]
pub struct Stage {
    pub pane: Pane,
    plot: PlotState,
    /// What was last kept in sight. Scrolling is left to the learner until that changes.
    sight: Option<(Range<usize>, usize)>,
}

fn rows(area: Rect, from: u16, count: u16) -> Rect {
    let from = from.min(area.height);
    Rect { y: area.y + from, height: count.min(area.height - from), ..area }
}

fn columns(area: Rect, left: u16) -> (Rect, Rect) {
    let taken = left.saturating_add(GUTTER).min(area.width);
    (Rect { width: left.min(area.width), ..area }, Rect { x: area.x + taken, width: area.width - taken, ..area })
}

fn height(lines: &[Line]) -> u16 {
    lines.len().min(1000) as u16
}

impl Stage {
    /// Draws all but the input, and gives the area for that.
    pub fn draw(&mut self, frame: &mut Frame, area: Rect, content: &Content, theme: Theme) -> Rect {
        let needed = content.work_width.min(1000) as u16;
        let whole = Rect { width: area.width.min(MEASURE.max(needed)), ..area };
        let Some(figure) = content.figure else { return self.column(frame, whole, content, theme) };
        let fits = |plot: Rect| plot.width >= SMALLEST_PLOT.0 && plot.height >= SMALLEST_PLOT.1;

        let (left, right) = columns(area, (area.width * 9 / 20).clamp(60, 76).max(needed));
        if area.width >= WIDE && fits(right) {
            // Much taller than wide, a picture only distorts.
            self.picture(frame, rows(right, 0, right.width / 2), figure, theme);
            return self.column(frame, left, content, theme);
        }

        let (prose, input_rows) = ((content.prose)(whole.width.into()), content.input_rows(whole.width));
        let middle = rows(area, height(&prose) + 1, area.height.saturating_sub(height(&prose) + 1 + input_rows));
        let input = rows(whole, area.height.saturating_sub(input_rows) + 1, input_rows);
        let (left, right) = columns(middle, needed.max(NARROWEST_TEXT + 2));
        let (work, sight) = content.flow(false, left.width);
        let (text, beside) = columns(area, NARROWEST_TEXT + 2);
        let is_only_prose = work.is_empty() && content.work_width == 0;
        let fits_beside =
            height(&(content.prose)(text.width.into())) + content.input_rows(text.width) <= area.height && fits(beside);
        if is_only_prose
            && fits_beside
            && (middle.height < ROOMY_PLOT || figure.f.dimension() == 2 && middle.height < 14)
        {
            self.picture(frame, rows(beside, 0, beside.width / 2), figure, theme);
            return self.column(frame, text, content, theme);
        }
        if is_only_prose && fits(middle) {
            self.picture(frame, middle, figure, theme);
            self.scrolling(frame, rows(whole, 0, height(&prose)), &prose, 0..0, theme);
        } else if fits(right) && sight.len() < usize::from(left.height) {
            theme.draw(frame, whole, &prose);
            self.picture(frame, right, figure, theme);
            self.scrolling(frame, left, &work, sight, theme);
        } else {
            let input = self.column(frame, whole, content, theme);
            let below = rows(area, input.bottom().saturating_sub(area.y) + 1, area.height);
            if fits(below) {
                self.picture(frame, below, figure, theme);
            }
            return input;
        }
        input
    }

    /// Everything in one column, with the input straight after it.
    fn column(&mut self, frame: &mut Frame, area: Rect, content: &Content, theme: Theme) -> Rect {
        let (lines, sight) = content.flow(true, area.width);
        let input_rows =
            content.input_rows(area.width).min(area.height.saturating_sub(height(&lines)).max(area.height * 2 / 3));
        let used = height(&lines).min(area.height - input_rows);
        self.scrolling(frame, rows(area, 0, used), &lines, sight, theme);
        rows(area, used + u16::from(input_rows > 1), input_rows.saturating_sub(1).max(input_rows.min(1)))
    }

    fn scrolling(&mut self, frame: &mut Frame, area: Rect, lines: &[Line], sight: Range<usize>, theme: Theme) {
        let state = Some((sight.clone(), lines.len() + usize::from(area.height)));
        if self.sight != state {
            self.pane.reveal(sight);
            self.sight = state;
        }
        self.pane.draw(frame, area, lines, theme);
    }

    fn picture(&mut self, frame: &mut Frame, area: Rect, figure: &Figure, theme: Theme) {
        frame.render_stateful_widget(Plot::new(figure, theme.palette()), area, &mut self.plot);
    }
}
