//! Finds a list that is past its limit without building it, since a value takes many times the memory of its text.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::limits;

/// Whether the text has enough braces or commas to be worth a count.
pub(super) fn is_needed(text: &str) -> bool {
    let count = |wanted: u8| text.bytes().filter(|&byte| byte == wanted).count();
    text.len() > limits::BODIES && (count(b'{') > limits::BODIES || count(b',') >= limits::VERTICES)
}

/// All that is kept of a value.
pub(super) enum Census {
    Object,
    Other,
}

impl<'de> Deserialize<'de> for Census {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::Other)
    }
}

macro_rules! pass_over {
    ($($method:ident($($value:ty)?)),+) => {
        $(fn $method<E>(self $(, _: $value)?) -> Result<Self, E> { Ok(self) })+
    };
}

impl<'de> Visitor<'de> for Census {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a JSON value")
    }

    pass_over!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        let mut count = 0;
        while let Some(item) = items.next_element()? {
            count += 1;
            let limit = if matches!(item, Self::Object) { limits::BODIES } else { limits::VERTICES };
            if count > limit {
                return Err(de::Error::custom(format_args!("this list is past the limit of {limit} items")));
            }
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        while fields.next_entry::<IgnoredAny, Self>()?.is_some() {}
        Ok(Self::Object)
    }
}
