//! Every integration test, in one binary so that it is linked once.

// Helpers here are test code too, though clippy only excuses the tests themselves.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod arrays;
mod command;
mod convexity;
mod course;
mod diagnosis;
mod docs;
mod driver;
mod exams;
mod experiment;
mod export;
mod fate;
mod finding;
mod fit;
mod fit_pictures;
mod fuzz;
mod grading;
mod hand_ins;
mod home;
mod homework;
mod lab;
mod landscape;
mod lesson_commands;
mod lesson_docs;
mod lesson_files;
mod lesson_keys;
mod lesson_latex;
mod letters;
mod limits;
mod losses;
mod marking;
mod methods;
mod monkey;
mod moodle;
mod notation;
mod partials;
mod parts;
mod pictures;
mod pieces;
mod plot;
mod plot_story;
mod problems;
#[cfg(unix)]
mod proofs;
mod pty;
mod published;
mod quiz;
mod readiness;
mod reading;
mod resuming;
mod review;
mod rounding;
mod sample_screen;
#[cfg(unix)]
mod session;
mod shell;
mod solve;
mod steps;
mod store;
mod store_faults;
mod student;
mod surroundings;
#[cfg(unix)]
mod terminal;
mod variants;
mod worksheet;
