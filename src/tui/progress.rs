//! Progress: mastery by skill, what is due, and the slips made most.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::{Constraint::Length, Constraint::Max, Layout, Rect};

use super::review::Drill;
use super::{Context, Flow, Header, Key, Keys, Pick, PickList, Screen};
use crate::study::{Sitting, SkillStanding, Syllabus};
use crate::view::standing::{MASTERY_KEY, skill_rows, slip_lines, summary};
use crate::view::{Line, Role};

/// So many slips keep their place, however many skills there are.
const FEWEST_SLIPS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Practise,
    Sort,
    Move(Pick),
    Close,
}

pub struct ProgressScreen {
    syllabus: Arc<Syllabus>,
    skills: Vec<SkillStanding>,
    list: PickList,
    is_weakest_first: bool,
}

impl ProgressScreen {
    pub fn new(syllabus: Arc<Syllabus>) -> Self {
        Self { syllabus, skills: Vec::new(), list: PickList::one([""; 0]), is_weakest_first: false }
    }

    fn selected(&self) -> Option<&SkillStanding> {
        self.skills.get(self.list.cursor())
    }

    fn take_stock(&mut self, cx: &Context) {
        self.skills = self.syllabus.skill_standings(cx.store.progress(), cx.now());
        if self.is_weakest_first {
            self.skills.sort_by(|a, b| a.mastery.total_cmp(&b.mastery));
        }
        self.list.items.resize(self.skills.len(), Line::new());
    }
}

impl Screen for ProgressScreen {
    type Action = Action;

    fn header(&self, _: &Context) -> Header {
        Header::new("Progress")
    }

    fn keys(&self, _: &Context) -> Keys<Action> {
        let Some(skill) = self.selected() else { return Keys::new().key(Key::ENTER, Action::Close, "done") };
        Keys::new()
            .when(skill.due.is_some(), |keys| keys.key(Key::ENTER, Action::Practise, "practise this"))
            .and(self.list.keys(Action::Move))
            .key('s', Action::Sort, if self.is_weakest_first { "course order" } else { "weakest first" })
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Flow {
        match action {
            Action::Practise => {
                let topic = self.selected().and_then(|skill| self.syllabus.topic(&skill.skill));
                return Flow::push(Drill::new("Practice", Sitting::new(topic, cx.store.progress(), cx.now()), cx));
            }
            Action::Sort => {
                self.is_weakest_first = !self.is_weakest_first;
                self.take_stock(cx);
                self.list.apply(Pick::At(0));
            }
            Action::Move(pick) => self.list.apply(pick),
            Action::Close => return Flow::Back,
        }
        Flow::Stay
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let (progress, now, charset, width) =
            (cx.store.progress(), cx.local_now(), cx.theme.charset, area.width.into());
        let mut summary = summary(&self.syllabus, progress, &now).wrap(width, charset);
        if !self.skills.is_empty() {
            summary.extend(Role::Muted.line(MASTERY_KEY).wrap(width, charset));
        }
        let spare = usize::from(area.height).saturating_sub(summary.len() + self.skills.len() + 3);
        let slips = slip_lines(progress, spare.max(FEWEST_SLIPS.min(usize::from(area.height) / 5)), width, charset);
        self.list.items = skill_rows(&self.skills, &now, width.saturating_sub(2), charset);
        let heights =
            [Length(summary.len() as u16), Max(self.skills.len().min(1000) as u16), Length(slips.len() as u16)];
        let [top, middle, bottom] = Layout::vertical(heights).spacing(1).areas(area);
        cx.theme.draw(frame, top, &summary);
        self.list.draw(frame, middle, cx.theme);
        cx.theme.draw(frame, bottom, &slips);
    }

    fn shown(&mut self, cx: &mut Context) {
        let selected = self.selected().map(|skill| skill.skill.clone());
        self.take_stock(cx);
        let at = self.skills.iter().position(|skill| Some(&skill.skill) == selected.as_ref());
        self.list.apply(Pick::At(at.unwrap_or(0)));
    }
}
