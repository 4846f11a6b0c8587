//! Markup as a screen shows it. The command line prints text as it was written.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Text, Tone};
use crate::{
    citation::markup::without_html,
    math::{lowered, raised, to_unicode},
};

impl Text {
    /// What stands in backticks gets the tone of code, and HTML and `$TeX$` become Unicode.
    #[must_use]
    pub fn readable(self) -> Self {
        static CODE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"`([^`\n]+)`").expect("a valid pattern"));
        let mut text = Self::new();
        for span in self.0 {
            if span.tone == Tone::Code || !span.text.contains(['`', '<', '&', '$']) {
                text.push(span.text, span.tone);
                continue;
            }
            let mut done = 0;
            for code in CODE.find_iter(&span.text) {
                text.push(in_unicode(&span.text[done..code.start()]), span.tone);
                text.push(code.as_str().trim_matches('`'), Tone::Code);
                done = code.end();
            }
            text.push(in_unicode(&span.text[done..]), span.tone);
        }
        text
    }
}

/// For a title or a label, which has one tone.
pub fn readable(text: &str) -> String {
    Text::from(text).readable().plain()
}

fn in_unicode(text: &str) -> String {
    // A dollar sign next to a space, or before a digit at the end, is money.
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"<((?i-u:sup|sub|inf))>([^<]*)</(?i-u:sup|sub|inf)>|\$([^$\s](?:[^$\n]*[^$\s])?)\$([0-9])?")
            .expect("a valid pattern")
    });
    let converted = MARKUP.replace_all(text, |found: &Captures| match (found.get(1), found.get(4)) {
        (Some(tag), _) => {
            let (script, is_raised) = (without_html(found[2].trim()), tag.as_str().eq_ignore_ascii_case("sup"));
            let own = if is_raised { raised(&script) } else { lowered(&script) };
            own.unwrap_or_else(|| format!("{}({script})", if is_raised { '^' } else { '_' }))
        }
        (None, None) => to_unicode(&found[3]).replace('\n', " "),
        (None, Some(_)) => found[0].to_owned(),
    });
    without_html(&converted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_shown_by_its_meaning_and_other_text_as_it_is() {
        assert_eq!(
            readable(r"<i>In vivo</i> Ca<SUP>2+</SUP> &amp; CO<sub>2</sub>, x<sup>Q</sup>, $\alpha^2$"),
            "In vivo Ca²⁺ & CO₂, x^(Q), α²"
        );
        for text in ["a<b and c>d", "$5 or $10", "$5-$10", "R&D", "``quoted''"] {
            assert_eq!(readable(text), text);
        }
        assert_eq!(
            Text::from("no `<b>` here").readable(),
            Text::from("no ").and("<b>", Tone::Code).and(" here", Tone::Plain)
        );
    }
}
