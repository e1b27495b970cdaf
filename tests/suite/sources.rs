//! The examples and quizzes of Josh Purinton's *Firm and Fickle Games* (WGOSA, 2008) and of the
//! post *First steps on strategy* on Aces' Nim. Those on sets of options are in `src/rules`.

use crate::program::column;

fn solved(positions: &str, name: &str) -> String {
    column(&format!("solve {positions} --columns {name}"), 1)
}

#[test]
fn games_of_several_components() {
    assert_eq!(solved("*1 *1+*1+*2+*3 S2 S2+S3 *2+S2", "grundy"), "1 1 0 1 2");
}

#[test]
fn outcome_classes() {
    assert_eq!(solved("*0 *1 *2 *100 S1 S1+S1 S1+*2 S2", "outcome"), "P N N N P P N P");
    assert_eq!(solved("*0 *1 *2 *100 S1 S2", "misere_outcome"), "N P N N N P");
}

#[test]
fn s15_is_a_loss_in_misere_play() {
    assert_eq!(solved("S15", "misere_outcome"), "P");
}

#[test]
fn quiz_1() {
    assert_eq!(solved("*2+*2 *2+*3", "outcome"), "P N");
    assert_eq!(solved("*2+*2 *2+*3", "misere_outcome"), "P N");
}

#[test]
fn grundy_numbers() {
    assert_eq!(solved("*0 *1 *1+*1 S1 S2 S2+*1", "grundy"), "0 1 0 0 0 1");
    assert_eq!(solved("*0 *1 *1+*1 S1 S2 S2+*1", "misere_grundy"), "1 0 1 1 0 1");
}

#[test]
fn quiz_2() {
    assert_eq!(solved("*2+*2 *2+*3", "grundy"), "0 1");
    assert_eq!(solved("*2+*2 *2+*3", "misere_grundy"), "0 1");
}

#[test]
fn nim_values() {
    assert_eq!(solved("*0 *1 *2 S2", "nim_values"), "0^1 1^0 2^2 0^0");
}

#[test]
fn tame_looking_values_do_not_make_a_game_tame() {
    assert_eq!(solved("0P3 S4 0L3 2L1 A4", "nim_values"), "1^1 1^0 0^3 0^3 3^3");
    assert_eq!(solved("0P3 S4 0L3", "class"), "wild wild wild");
}

#[test]
fn t1_equals_t4_and_each_first_move_has_its_reply() {
    assert_eq!(solved("T1+T4 T1+T1", "outcome"), "P P");
    assert_eq!(solved("T4 T1+T3 T1+T2 T1+T1+T2 T1+T1+T1", "outcome"), "N N N N N");
}

#[test]
fn grundy_values_of_strips_and_the_question_on_t5() {
    assert_eq!(solved("T0 T1 T2 T1+T1 T3 T1+T2 T4 T5", "grundy"), "0 1 2 0 3 3 1 4");
    assert_eq!(solved("T5+T5 T3+T3", "grundy"), "0 0");
}
