//! Reads one page.

use std::sync::{Arc, OnceLock};

use super::Reader;
use super::table::{Node, Table, every, one_or_more};
use crate::engine::did_you_mean;
use crate::engine::kinds::FORMULA;
use crate::engine::skill_name;
use crate::lesson::keys::{self, Key, PICKS, PageKind};
use crate::lesson::page::{Alternative, Ask, Content, Page, Poser, Right, Setting};
use crate::lesson::report::Fault;
use crate::lesson::source::{Span, Written};
use crate::maths::Name;

const OPTIONS: std::ops::RangeInclusive<usize> = 2..=12;

impl Reader {
    pub(super) fn page(&mut self, node: &Node) -> Option<Page> {
        let (kind, table) = self.kind(node)?;
        let id = table.get("id").and_then(|node| self.page_id(node));
        let title = table.get("title").and_then(|node| self.line(node));
        let text = table.get("text").and_then(|node| self.prose(node));
        let (vary, mut given) = (self.vary(&table), self.given(&table));
        let picture = table.get("plot").and_then(|node| self.picture(node, &given));
        let content = match kind {
            PageKind::Text if table.get("text").or(table.get("plot")).or(table.get("title")).is_none() => {
                self.refuse(Fault::new(node.span(), "this page is empty").help("give it `text`, a `plot` or a `kind`"))
            }
            PageKind::Text => Some(Content::Text),
            PageKind::Lab => Some(Content::Lab),
            PageKind::Experiment => self.experiment(&table, given.clone()).map(Content::Experiment),
            _ => self
                .setting(kind, &table, vary.as_ref().map(|vary| &vary.names[..]))
                .map(Box::new)
                .map(Content::Problem),
        };
        if let Some(kind) = table.get("kind") {
            given.span = kind.span();
        }
        // A part that could not be read is left out, if the rest can still be checked without it.
        Some(Page {
            id: id.unwrap_or_default(),
            title: title.unwrap_or_default(),
            source: Arc::clone(&self.source),
            rate_symbol: self.rate_symbol.clone(),
            text,
            picture,
            vary: vary?,
            given,
            content: content?,
            standard: OnceLock::new(),
        })
    }

    fn kind<'a>(&mut self, node: &'a Node<'a>) -> Option<(PageKind, Table<'a>)> {
        let Some(name) = node.get_ref().get("kind") else { return self.without_kind(node) };
        let name = self.word(name, "a kind of page", &PageKind::all().map(PageKind::name).collect::<Vec<_>>())?;
        let kind = PageKind::all().find(|kind| kind.name() == name)?;
        Some((kind, self.table(node, &format!("a page of kind {name}"), &kind.keys())?))
    }

    /// A page of text, unless it has a problem's keys: then the one fault is that `kind` is missing.
    fn without_kind<'a>(&mut self, node: &'a Node<'a>) -> Option<(PageKind, Table<'a>)> {
        let own = PageKind::Text.keys();
        let count = |keys: &[Key]| keys.iter().filter(|key| node.get_ref().get(key.name).is_some()).count();
        let known = node.get_ref().as_table().map_or(0, toml::de::DeTable::len);
        let kinds: Vec<_> = if count(&own) < known { PageKind::all().collect() } else { Vec::new() };
        match kinds.into_iter().rev().max_by_key(|kind| count(&kind.keys())) {
            Some(kind) if count(&kind.keys()) > count(&own) + 1 => {
                let before = self.faults.len();
                if self.table(node, "a page", &kind.keys())?.get("kind").is_some() {
                    return None;
                }
                self.faults.truncate(before);
                let fault = Fault::new(node.span(), "this page has a problem's keys, but no `kind`");
                self.refuse(fault.help(format!("add `kind = \"{}\"`, or another kind", kind.name())))
            }
            _ => Some((PageKind::Text, self.table(node, "a page with no `kind`", &own)?)),
        }
    }

    /// One of `words`, or the one that it is a slip for.
    pub(super) fn word(&mut self, node: &Node, what: &str, words: &[&'static str]) -> Option<&'static str> {
        let text = self.text(node)?.text;
        words.iter().copied().find(|word| *word == text).or_else(|| {
            let meant = did_you_mean(&text, words.iter().copied());
            let help = meant
                .map_or_else(|| format!("choose from {}", words.join(", ")), |word| format!("did you mean {word}?"));
            self.faults.push(Fault::new(node.span(), format!("“{text}” is not {what}")).help(help));
            meant
        })
    }

    fn page_id(&mut self, node: &Node) -> Option<String> {
        let id = self.id(node)?;
        let Some(first) = self.page_ids.get(&id) else {
            self.page_ids.insert(id.clone(), node.span().start);
            return Some(id);
        };
        let line = self.source.text[..*first].matches('\n').count() + 1;
        let fault = Fault::new(node.span(), format!("duplicate id `{id}`: line {line} has it too"));
        self.refuse(fault.help("give each page an id of its own, since progress is saved under it"))
    }

    fn setting(&mut self, kind: PageKind, table: &Table, names: Option<&[Name]>) -> Option<Setting> {
        let is_example = self.switch(table, "example").unwrap_or(true);
        if !is_example && table.get("id").is_none() {
            let fault = Fault::new(table.span.clone(), "an exercise needs an `id`, to save progress under");
            self.faults
                .push(fault.help("add one such as `id = \"two-steps\"`, or `example = true` to show the working"));
        }
        if !matches!(kind, PageKind::Engine(_)) {
            self.needed(table, "prompt", "prompt = \"Your question\"");
        }
        let pick = table.get("pick").and_then(|node| self.pick(node));
        let words = self.ask_words(table)?;
        let mut texts = |name| self.per_ask(table, name, words.len(), Self::prose);
        let (prompts, hints, afters) = (texts("prompt"), texts("hint"), texts("after"));
        let skills = self.per_ask(table, "skill", words.len(), Self::line);
        let skill = |(index, word): (usize, &Option<Written>)| match (skills.get(index).or(skills.first()), kind) {
            (Some(skill), _) => skill.clone(),
            (None, PageKind::Engine(kind)) => {
                let usual = kind.asks().first().copied().unwrap_or_default();
                skill_name(kind.name, &word.as_ref().map_or(usual, |word| word.text.trim()).to_lowercase())
            }
            (None, _) => self.lesson_id.clone(),
        };
        let skills = words.iter().enumerate().map(skill).collect();
        let (last, shares_prompt) = (words.len() - 1, prompts.len() < words.len());
        let ask = |(index, word)| Ask {
            word,
            prompt: prompts.get(index).or(prompts.first()).cloned(),
            hint: hints.get(index).or(hints.first()).cloned(),
            // A lone `after` waits for the last ask, lest it give that away.
            after: if afters.len() > 1 { afters.get(index) } else { afters.first().filter(|_| index == last) }.cloned(),
        };
        let asks = words.into_iter().enumerate().map(ask).collect();
        let poser = match kind {
            PageKind::Engine(kind) => Poser::Engine(kind),
            PageKind::Choice => self.choice(table, names?)?,
            _ => Poser::Engine(&FORMULA),
        };
        Some(Setting { poser, is_example, asks, skills, pick, shares_prompt })
    }

    fn pick(&mut self, node: &Node) -> Option<(usize, Span)> {
        let count: i64 = self.parsed(node, "the number of options, such as 4")?;
        let count = usize::try_from(count).ok().filter(|count| PICKS.contains(count)).or_else(|| {
            self.refuse(Fault::new(node.span(), format!("pick must be from {} to {}", PICKS.start(), PICKS.end())))
        })?;
        Some((count, node.span()))
    }

    fn ask_words(&mut self, table: &Table) -> Option<Vec<Option<Written>>> {
        let Some(node) = table.get("ask") else { return Some(vec![None]) };
        let words = every(one_or_more(node).iter().map(|node| self.text(node)))?;
        let repeat =
            words.iter().enumerate().find(|(index, word)| words[..*index].iter().any(|old| old.text == word.text));
        match repeat {
            _ if words.is_empty() => self.refuse(Fault::new(node.span(), "this asks nothing").help("leave `ask` out")),
            Some((_, word)) => self.refuse(Fault::new(word.span.clone(), "this is asked twice").help("remove one")),
            None => Some(words.into_iter().map(Some).collect()),
        }
    }

    /// None, one for all the asks, or one for each.
    fn per_ask<T>(
        &mut self,
        table: &Table,
        name: &str,
        asks: usize,
        read: fn(&mut Self, &Node) -> Option<T>,
    ) -> Vec<T> {
        let Some(node) = table.get(name) else { return Vec::new() };
        let entries = one_or_more(node);
        if entries.len() != 1 && entries.len() != asks {
            let message = format!("this has {} entries, but the page has {asks} to ask", entries.len());
            self.faults.push(Fault::new(node.span(), message).help("give one text, or one for each entry of `ask`"));
        }
        every(entries.iter().map(|entry| read(self, entry))).unwrap_or_default()
    }

    fn choice(&mut self, table: &Table, names: &[Name]) -> Option<Poser> {
        let many = self.switch(table, "many");
        let shuffled = table.get("shuffle").is_none() || self.switch(table, "shuffle")?;
        let node = self.needed(table, "options", "options = [{ text = \"…\", right = true, why = \"…\" }, …]")?;
        if !OPTIONS.contains(&one_or_more(node).len()) {
            let message = format!("a choice has from {} to {} options", OPTIONS.start(), OPTIONS.end());
            return self.refuse(Fault::new(node.span(), message));
        }
        let options = every(one_or_more(node).iter().map(|option| self.option(option, names)))?;
        Some(Poser::Choice { options, many: many?, shuffled, span: node.span() })
    }

    fn option(&mut self, node: &Node, names: &[Name]) -> Option<Alternative> {
        let table = self.table(node, "an option", keys::OPTION)?;
        let mut prose = |name, example| self.needed(&table, name, example).and_then(|node| self.prose(node));
        let (text, why) =
            (prose("text", "text = \"The option\""), prose("why", "why = \"The reason it is right or wrong\""));
        let right = match table.get("right") {
            Some(node) if node.get_ref().is_str() => Right::When(self.condition(node, names)?),
            _ => Right::Always(self.switch(&table, "right")?),
        };
        Some(Alternative { text: text?, right, why: why? })
    }
}
