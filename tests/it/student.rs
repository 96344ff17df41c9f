//! A small course, and the things that a student does in it.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use downhill::grade::Verdict;
use downhill::lesson::{Course, Lesson};
use downhill::study::{Aid, Attempt, Place, Source, Syllabus, Try};
use downhill::tui::{Context, Flow, Home, Key};

use crate::driver::Driver;

pub const INTRO: &str = "[[page]]\nid = 'intro'\ntext = 'Some sums.'\n";
pub const RECAP: &str = "[[page]]\nid = 'recap'\ntext = 'That was sums.'\n";

/// An exercise whose answer can be worked out from the screen: `Sum: 3 times 40`.
pub fn times(skill: &str, factor: u32) -> String {
    format!(
        "[[page]]\nid = '{skill}'\nskill = '{skill}'\nkind = 'formula'\nprompt = 'Sum: {factor} times @{{a}}'\n\
         answer = '{factor}a'\nvary = {{ a = '11..99' }}\n"
    )
}

pub fn source(id: &str, pages: &[&str]) -> String {
    format!("format = 1\nid = '{id}'\ntitle = 'Lesson {id}'\nsummary = 'All about {id}.'\n{}", pages.concat())
}

pub fn syllabus(pages: &[&str]) -> Arc<Syllabus> {
    Arc::new(Syllabus::of(vec![Arc::new(Lesson::parse("one.toml", &source("one", pages)).unwrap())]))
}

pub fn write(folder: &Path, id: &str, pages: &[&str]) {
    fs::write(folder.join(format!("{id}.toml")), source(id, pages)).unwrap();
}

pub fn home(folder: &Path, cx: Context) -> Driver {
    Driver::new(cx, Flow::push(Home::new(Course::at(folder).unwrap())))
}

/// Records one finished exercise for each verdict.
pub fn practise(cx: &mut Context, skill: &str, verdicts: &[Verdict]) {
    for &verdict in verdicts {
        let attempt = Attempt { time: cx.now(), verdict, aid: Aid::None, slips: &[], finishes: true };
        cx.store.record(&mut Try::new(Place::new("one", skill), skill, Source::Lesson), &attempt).unwrap();
    }
}

/// The two numbers of the sum on screen.
#[track_caller]
pub fn sum_in(screen: &str) -> [u32; 2] {
    let (_, sum) = screen.split_once("Sum: ").unwrap_or_else(|| panic!("no sum in:\n{screen}"));
    let mut numbers = sum.split_whitespace().filter_map(|word| word.parse().ok());
    [numbers.next().unwrap(), numbers.next().unwrap()]
}

impl Driver {
    pub fn answer(&mut self, text: &str) -> &mut Self {
        self.type_text(text).press(Key::ENTER)
    }

    #[track_caller]
    pub fn solve_sum(&mut self) -> &mut Self {
        let [factor, number] = sum_in(&self.text());
        self.answer(&(factor * number).to_string())
    }

    /// The first row that holds `text`.
    #[track_caller]
    pub fn row_with(&self, text: &str) -> String {
        self.rows()
            .into_iter()
            .find(|row| row.contains(text))
            .unwrap_or_else(|| panic!("no {text:?} in:\n{}", self.text()))
    }

    /// Draws the screen at sizes from nothing to large, and comes back to 80×24 unchanged.
    #[track_caller]
    pub fn survives_any_size(&mut self) -> &mut Self {
        let header = self.rows()[0].clone();
        for width in [0, 1, 2, 7, 20, 45, 73, 74, 80, 200] {
            for height in [0, 1, 2, 3, 5, 9, 13, 18, 60] {
                self.resize(width, height);
            }
        }
        assert_eq!(self.resize(80, 24).rows()[0], header);
        self
    }
}
