//! Home: the course, and the way to everything else. Nothing is locked.

mod cover;
mod entry;
mod menu;

use std::sync::Arc;
use std::time::Duration;

use cover::Cover;
use entry::{Entry, Tool};
use ratatui::Frame;
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};

use super::lesson::LessonScreen;
use super::tutor::TutorForm;
use super::work::Reading;
use super::{Context, Flow, Header, Key, Keys, Lab, Pane, Pick, PickList, ProgressScreen, QuizSetup, Review, Screen};
use crate::engine::Fields;
use crate::engine::lab::Setup;
use crate::lesson::{Course, Report};
use crate::study::{Bookmark, Store, Syllabus, Terms};
use crate::view::standing::exam_countdown;
use crate::view::{Line, Role, report_lines};

const GUTTER: u16 = 3;
/// Narrower than this, the menu has the screen to itself.
const TWO_COLUMNS: u16 = 72;
const WIDEST: u16 = 150;
const SMALLEST_COVER: u16 = 9;
/// The rows kept for a caption, so that the picture holds still from one entry to the next.
const CAPTION: u16 = 6;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Move(Pick),
    Open(usize),
    Quit,
    /// Esc is pressed once too often too easily for it to end the program.
    OfferQuit,
}

pub struct Home {
    syllabus: Arc<Syllabus>,
    broken: Vec<Arc<Report>>,
    entries: Vec<Entry>,
    /// It keeps the cursor. The rows are drawn by the menu, which sets them in groups.
    list: PickList,
    lessons: Pane,
    bookmark: Option<Bookmark>,
    cover: Cover,
}

impl Home {
    pub fn new(course: Course) -> Self {
        let lessons = (0..course.lessons.len()).map(Entry::Lesson).chain((0..course.broken.len()).map(Entry::Broken));
        let entries: Vec<_> = [Entry::Continue].into_iter().chain(lessons).chain(Tool::ALL.map(Entry::Tool)).collect();
        Self {
            list: PickList::one(entries.iter().map(|_| Line::new())),
            entries,
            broken: course.broken.into_iter().map(Arc::new).collect(),
            syllabus: Arc::new(Syllabus::of(course.lessons)),
            lessons: Pane::default(),
            bookmark: None,
            cover: Cover::default(),
        }
    }

    fn selected(&self) -> Entry {
        self.entries[self.list.cursor()]
    }

    fn open(&self, cx: &mut Context) -> Flow {
        let lesson = |bookmark: &Bookmark| Flow::push(LessonScreen::new(bookmark.lesson.clone(), bookmark.page_id()));
        let syllabus = self.syllabus.clone();
        match (self.selected(), &self.bookmark) {
            (Entry::Continue, Some(bookmark)) => lesson(bookmark),
            (Entry::Continue, None) | (Entry::Tool(Tool::Review), _) => Flow::push(Review::new(syllabus)),
            (Entry::Lesson(index), _) => lesson(&Bookmark::in_lesson(&syllabus.lessons[index], cx.store.progress())),
            (Entry::Broken(index), _) => {
                let report = self.broken[index].clone();
                Flow::push(Reading::new(entry::file_name(&report), move |width, _| report_lines(&report, width)))
            }
            (Entry::Tool(Tool::Quiz), _) => {
                let terms = Terms::usual(cx.next_seed());
                Flow::push(QuizSetup::new(syllabus, terms, cx.store.progress()))
            }
            (Entry::Tool(Tool::Lab), _) => {
                Setup::read(&Fields::default()).map_or(Flow::Stay, |setup| Flow::push(Lab::new(setup)))
            }
            (Entry::Tool(Tool::Tutor), _) => Flow::push(TutorForm::new()),
            (Entry::Tool(Tool::Progress), _) => Flow::push(ProgressScreen::new(syllabus)),
        }
    }

    fn choose_cover(&mut self, cx: &Context) {
        let lesson = match self.selected() {
            Entry::Lesson(index) => self.syllabus.lessons.get(index),
            Entry::Continue if !is_new(cx) => self.bookmark.as_ref().map(|bookmark| &bookmark.lesson),
            _ => None,
        };
        self.cover.show(lesson);
    }

    fn draw_panel(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let caption = self.caption(usize::from(area.width).min(80), cx);
        let room = area.height.saturating_sub(CAPTION.max(caption.len().min(100) as u16) + 1).min(area.width * 2 / 5);
        let picture = if room >= SMALLEST_COVER { room } else { 0 };
        let [above, below] = Layout::vertical([Length(picture), Fill(1)]).spacing(picture.min(1)).areas(area);
        self.cover.draw(frame, above, cx.theme);
        cx.theme.draw(frame, below, &caption);
    }
}

fn is_new(cx: &Context) -> bool {
    cx.store.progress().recent().is_empty()
}

impl Screen for Home {
    type Action = Action;

    fn header(&self, cx: &Context) -> Header {
        let exam = cx.store.progress().exam.and_then(|exam| exam_countdown(exam, &cx.local_now()));
        let motto = Role::Muted.line("gradient descent, one step at a time");
        Header::default().status(exam.map_or(motto, |exam| Role::Warn.line(format_args!("exam {exam}"))))
    }

    fn keys(&self, _: &Context) -> Keys<Action> {
        let numbers =
            ('1'..='9').zip(1..=self.syllabus.lessons.len()).map(|(digit, at)| (digit, Action::Move(Pick::At(at))));
        let keys =
            Keys::new().key(Key::ENTER, Action::Open(self.list.cursor()), "open").and(self.list.keys(Action::Move));
        let tools = Tool::ALL.into_iter().zip(self.entries.len() - Tool::ALL.len()..);
        let keys = tools.fold(keys.group(numbers, "go to a lesson").help_only(), |keys, (tool, at)| {
            keys.key(tool.key(), Action::Open(at), tool.name().to_lowercase()).help_only()
        });
        keys.key('q', Action::Quit, "quit").key(Key::ESC, Action::OfferQuit, "back, from any other screen").help_only()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Flow {
        match action {
            Action::Move(pick) => self.list.apply(pick),
            Action::Open(at) => {
                self.list.apply(Pick::At(at));
                return self.open(cx);
            }
            Action::Quit => return Flow::Back,
            Action::OfferQuit => cx.notify(Role::Warn.line("This is the first screen. Press q to quit.")),
        }
        self.choose_cover(cx);
        Flow::Stay
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        if area.width < TWO_COLUMNS {
            return self.draw_menu(frame, area, cx);
        }
        let area = Rect { width: area.width.min(WIDEST), ..area };
        let columns = [Length((area.width * 2 / 5).clamp(42, 54)), Fill(1)];
        let [menu, panel] = Layout::horizontal(columns).spacing(GUTTER).areas(area);
        self.draw_menu(frame, menu, cx);
        self.draw_panel(frame, panel, cx);
    }

    fn shown(&mut self, cx: &mut Context) {
        // Another copy may have saved something. If that cannot be read now, what is known already will do.
        drop(Store::refresh(&mut cx.store));
        self.bookmark = self.syllabus.bookmark(cx.store.progress());
        self.choose_cover(cx);
    }

    fn tick_interval(&self) -> Option<Duration> {
        self.cover.tick_interval()
    }

    fn tick(&mut self, _: &mut Context) -> Flow {
        self.cover.tick();
        Flow::Stay
    }
}
