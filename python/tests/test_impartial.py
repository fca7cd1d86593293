import pickle

import pytest
from mexly import Game, InputError, MisereValue, Value, evaluate

EPSTEIN = "game g(n); lose if n == 0; move (n - isqrt(n)^2); move (n + isqrt(n)^2)"


def test_remoteness():
    assert Game(EPSTEIN).table(5, remoteness=True).tolist() == [0, 1, -3, -3, 1, 2]
    assert [Game(EPSTEIN).solve(n, remoteness=True).remoteness for n in (2, 5)] == [None, 2]
    assert Game("game g(n); left (n - 1); right (n - 2)").solve(2, remoteness=True).remoteness == {
        "left": 1,
        "right": 1,
    }
    assert Game(lambda n: range(max(n - 2, 0), n)).solve(7, remoteness=True).remoteness == 5
    assert Game("nim").summary(9, remoteness=True).sum_of_values == 9


def test_sums_modulo_a_number():
    nim = Game("nim")
    assert nim.count_sums(6, heaps=50, mod=1000).p_positions == nim.count_sums(6, heaps=50).p_positions % 1000
    assert nim.count_sums(7, heaps=10**18, mod=10**9 + 7).p_positions == pow(8, 10**18 - 1, 10**9 + 7)


def test_misere_values():
    two = MisereValue("*2")
    assert two + two == 2 * two == MisereValue("*32") != MisereValue("0")
    assert (str(two + two), (two + two).outcome(), (two + two).birthday()) == ("*2_2", "P", 4)
    assert pickle.loads(pickle.dumps(two)) == two
    assert MisereValue("kayles(5)").genus() == evaluate("genus(kayles(5))") == Game("kayles").genera(5)[(5,)] == "4^146"
    assert evaluate("{a}", a=two) == evaluate("misere(*2_#)") == MisereValue("{*2}")
    for mistake in (lambda: evaluate("a + b", a=two, b=Value("*")), lambda: Value("misere(*2)")):
        with pytest.raises(InputError):
            mistake()
