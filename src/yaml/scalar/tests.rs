use super::*;

#[test]
fn plain_scalars_resolve_as_in_go_yaml_v3() {
    for (tag, texts) in [
        (Tag::Null, " ~ null NULL"),
        (Tag::Bool, "true False"),
        (Tag::Int, "0 -1 +1 0755 0o17 0X1f 0b-1 1__0 18446744073709551615 -9223372036854775808"),
        (Tag::Float, "089 1. .5 .5_0 1e3 -.inf .NaN 18446744073709551616 +9223372036854775808"),
        (Tag::Timestamp, "2000-02-29 2001-1-2 2001-01-01t1:2:3,5+24:00"),
        (Tag::Merge, "<<"),
        (Tag::Str, "yes nULL - . ._5 0x 0x+1 1.2.3 12e4567 +inf 1:30 2001-02-29 2001-01-01T10:00:00 1é"),
    ] {
        texts.split(' ').for_each(|text| assert_eq!(resolve(text), tag, "{text}"));
    }
}

#[test]
fn floats_are_printed_as_in_go() {
    for (value, go, json, narrow) in [
        (-0.0, "-0", "-0", "-0"),
        (1.5, "1.5", "1.5", "1.5"),
        (100_000.0, "100000", "100000", "100000"),
        (1_234_567.891, "1.234567891e+06", "1234567.891", "1.2345679e+06"),
        (0.0001, "0.0001", "0.0001", "0.0001"),
        (0.00001, "1e-05", "0.00001", "1e-05"),
        (1e100, "1e+100", "1e+100", "+Inf"),
        (2_f64.powi(-25), "2.9802322387695312e-08", "2.9802322387695312e-8", "2.9802322e-08"),
    ] {
        assert_eq!([go_float(value), json_float(value), float32_text(value)], [go, json, narrow]);
    }
}

#[test]
fn a_line_may_read_as_something_other_than_a_string() {
    for text in ["1", " on ", "1 # c", "# c", "a: b", "a:", "\"a\": b", "- a", "-", "[x]", "{\"a\": \"b #c\"}", "---"] {
        assert!(is_non_string_in_yaml11(text), "{text}");
    }
    for text in ["", "word", "a:b", "a # c", "'1'", "2001-01-01", "a: b: c", "{{ x }}", "[x", "@a: b", "1\n"] {
        assert!(!is_non_string_in_yaml11(text), "{text}");
    }
}
