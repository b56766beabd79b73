//! What a text asks of the shaper, beyond its characters.

use std::str::FromStr;
use std::sync::Arc;

use crate::Error;

/// OpenType features to turn on or off. Clones are cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features(Option<Arc<[harfrust::Feature]>>);

impl Features {
    pub(super) fn all(&self) -> &[harfrust::Feature] {
        self.0.as_deref().unwrap_or_default()
    }
}

/// Parses tags with commas or spaces between: `tnum` turns a feature on, `-liga` turns one off, and `salt=2` chooses.
impl FromStr for Features {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self, Error> {
        let parse = |word: &str| {
            let feature = word.to_ascii_lowercase().parse().ok().filter(|_| !word.contains('['));
            feature.ok_or_else(|| Error::Invalid(format!("{word:?} is not a feature such as tnum, -liga or salt=2")))
        };
        let all: Arc<[_]> =
            list.split([',', ' ']).filter(|word| !word.is_empty()).map(parse).collect::<Result<_, _>>()?;
        Ok(Self(Some(all).filter(|all| !all.is_empty())))
    }
}

/// The language of a text, which chooses the forms of some letters and, among fallbacks, the font. Clones are cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Language(Arc<str>);

impl Language {
    /// The tag, in lower case.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Parses a BCP 47 tag, such as `tr` or `zh-Hant`, in any letter case. A locale such as `sr_RS.UTF-8` will do.
impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let tag = text.split('.').next().unwrap_or_default().trim().to_lowercase().replace('_', "-");
        match fontique::Language::parse(&tag) {
            Ok(_) => Ok(Self(tag.into())),
            Err(_) => Err(Error::Invalid(format!("{text:?} is not a language tag such as tr or zh-Hant"))),
        }
    }
}
