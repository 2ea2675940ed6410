//! The shared texts and vectors that nodes are made of. Most are very short.

use ecow::EcoVec;

pub type Text = ecow::EcoString;

/// `==`, without a call to `memcmp` for texts as short as most keys, kinds and names.
#[inline(always)]
pub fn same_text(a: &str, b: &str) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    a.len() == b.len()
        && match a.len() {
            4..8 => same_ends::<4>(a, b),
            8..=16 => same_ends::<8>(a, b),
            _ => a == b,
        }
}

/// A vector's first growth is to four items, and the many that end with one or two would waste the rest.
pub fn push_snugly<T: Clone>(items: &mut EcoVec<T>, item: T) {
    if items.len() < 4 && items.len() == items.capacity() {
        let old = std::mem::replace(items, EcoVec::with_capacity(items.len() + 1));
        items.extend(old);
    }
    items.push(item);
}

#[cfg(test)]
mod tests {
    #[test]
    fn texts_that_differ_in_any_one_place_are_not_the_same() {
        for length in 0..20 {
            let text = "a".repeat(length);
            assert!(super::same_text(&text, &text.clone()));
            assert!(!super::same_text(&text, &"a".repeat(length + 1)));
            for place in 0..length {
                assert!(!super::same_text(&text, &format!("{}b{}", &text[..place], &text[place + 1..])));
            }
        }
    }
}
