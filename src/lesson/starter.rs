//! The small lesson that an author starts from.

use super::Course;
use super::read::LONGEST_ID;

/// Its id and title are made from `name`, a file's name without the ending.
pub fn starter(name: &str) -> String {
    let name: String = name.chars().take(LONGEST_ID / 2).collect();
    let mut words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    // A number in front only puts a course's files in order, and may change.
    if words.len() > 1 && words[0].parse::<u32>().is_ok() {
        words.remove(0);
    }
    let (mut id, title) = (words.join("-").to_lowercase(), words.join(" "));
    let template = include_str!("starter.toml");
    let Some(first) = title.chars().next() else { return template.into() };
    if Course::built_in().lesson(&id).is_some() {
        id.insert_str(0, "my-");
    }
    let title = format!("{}{}", first.to_uppercase(), &title[first.len_utf8()..]);
    template.replacen("my-lesson", &id, 1).replacen("My lesson", &title, 1)
}
