use mexly::Context;
use mexly::table::Terms;

fn terms(offset: Option<i128>, values: &[i32]) -> Terms {
    Terms { offset, values: values.iter().map(|&value| value.into()).collect() }
}

#[test]
fn lists_are_read_as_people_type_them() {
    for text in [
        "0,1,-2",
        "[0, 1, −2, ...]",
        "0\r\n1\r\n\r\n-2\r\n",
        "A000001\n0; 1;\n-2.",
        "0 1 -2…",
        "0 # zero\u{2028}1 # one\u{b}-2",
        "0.00 1.0E+00 -2e0",
        "Kayles, from a book\n0, 1, -2",
        "Kayles, small heaps, from a book\n0\n1\n-2",
        "n\n0\n1\n-2",
    ] {
        assert_eq!(Terms::parse(text, "list", &Context::default()).unwrap(), terms(None, &[0, 1, -2]), "{text}");
    }
}

#[test]
fn indexed_lines_give_the_offset() {
    for text in ["# b-file\n1 5\n2 7\n3 7\n\n", "n,value\r\n1,5\r\n2,7\r\n3,7", "1\t5\r2\t7 # note\r\"3\";\"7\""] {
        assert_eq!(Terms::parse(text, "b.txt", &Context::default()).unwrap(), terms(Some(1), &[5, 7, 7]), "{text}");
    }
    assert_eq!(Terms::parse("n,a(n),\n4,9,", "b.txt", &Context::default()).unwrap(), terms(Some(4), &[9]));
}

#[test]
fn faults_name_their_line() {
    for (text, place) in [
        ("1 5\n2 7\n4 7", "b.txt:3:1"),
        ("1, 2\n3, x, 4", "b.txt:2:4"),
        ("1, 2.5", "b.txt:1:4"),
        ("0.5\n1", "b.txt:1:1"),
        ("1\n2.55e1", "b.txt:2:1"),
        ("1\n1.23457E+11", "b.txt:2:1"),
        ("0,0\n1,\n2,2\n3,3", "b.txt:2:1"),
        ("x,y,value\n0,0,0", "b.txt:2:1"),
        ("x,y,value\n0,0,\n0,1,1", "b.txt:2:1"),
        ("x,y,value\n0,0\n1,1", "b.txt:2:1"),
        ("x y value\n0 0 0\n0 1 1", "b.txt:2:1"),
        (",n,value\n0,0,0\n1,1,1", "b.txt:2:1"),
        ("heap size,Grundy value\n0,\n1,", "b.txt:2:1"),
        ("n\n0\n1\n2", "b.txt:1:1"),
        ("1\n#N/A\n3", "b.txt:2:1"),
        ("0,\n1,1\n2,\n3,3", "b.txt:1:1"),
    ] {
        let message = Terms::parse(text, "b.txt", &Context::default()).unwrap_err().to_string();
        assert!(message.contains(place), "{message}");
    }
}
