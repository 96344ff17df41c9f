//! Exercises, quizzes, the review schedule and saved progress.
