//! Values outside their store.

use mexly_context::Context;
use mexly_values::{GameValue, Name, ScoringForms, Style, Subgame, Values};

use crate::Prompt;

fn value_of(prompt: &mut Prompt, line: &str) -> GameValue {
    let reply = prompt.0.evaluate(line, &Context::default()).unwrap();
    prompt.0.value(&reply, &Context::default()).unwrap()
}

#[test]
fn values_keep_their_meaning_in_another_store() {
    let terms = "0 -3/16 *2 ^* v3 ^<2> v<3> ^[2] v[3]* Tiny(2) Miny(1/2) +-1 {2|1/2} {1,{1|0}|0} {*|-1}";
    let (mut prompt, mut values) = (Prompt::new(false), Values::default());
    for (a, b) in terms.split(' ').flat_map(|a| terms.split(' ').map(move |b| (a, b))) {
        let [first, second] = [a, b].map(|term| value_of(&mut prompt, term));
        assert_eq!((first.to_string(), first == second), (a.to_owned(), a == b));
        let [first, second] = [first, second].map(|value| values.import(&value).unwrap());
        let (sum, expected) = (values.sum(first, second).unwrap(), value_of(&mut prompt, &format!("{a} + {b}")));
        assert!(values.export(sum).unwrap() == expected && values.import(&expected).unwrap() == sum, "{a} + {b}");
    }
}

#[test]
fn a_scoring_value_can_be_inspected_and_stays_in_its_universe() {
    let (mut prompt, mut forms) = (Prompt::new(false), ScoringForms::default());
    let value = value_of(&mut prompt, "<1/3|E^2>");
    assert!(matches!(value.subgames(), [Subgame::Named(Name::Score(_)), Subgame::Named(Name::Atom(_)), _]));
    assert_eq!(value.write(Style::Latex), r"\langle \frac{1}{3} \mid \emptyset^{2}\rangle ");
    let form = forms.import(&value).unwrap();
    let sum = forms.simplest_total(&[form, form]).unwrap();
    assert_eq!(forms.export(sum).unwrap(), value_of(&mut prompt, "times(2, <1/3|E^2>)"));
    assert!(Values::default().import(&value).is_err() && forms.import(&value_of(&mut prompt, "{1|0}")).is_err());
}
