//! Enums whose variants have one spelling, used alike in files, JSON and on the command line.

macro_rules! named_enum {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$about:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        $visibility enum $name {
            $($(#[$about])* #[serde(rename = $text)] $variant,)+
        }

        impl $crate::base::Named for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::base::Named::as_str(*self))
            }
        }
    };
}
pub(crate) use named_enum;

pub trait Named: Copy + PartialEq + 'static {
    /// Every variant, in order.
    const ALL: &[Self];

    fn as_str(self) -> &'static str;

    fn named(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|variant| variant.as_str() == text)
    }

    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|variant| variant.as_str())
    }

    fn next(self) -> Option<Self> {
        Self::ALL.iter().copied().skip_while(|variant| *variant != self).nth(1)
    }
}
