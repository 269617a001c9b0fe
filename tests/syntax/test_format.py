import pytest

from clang_dsl.errors import CdotError
from tests.syntax.scripts import formatted

UNTIDY = '''#!/usr/bin/env cdot
graph G
<   data   """
     a,b
   """ ;cluster nerhcm c = 3;node[shape = box] ; // why


let x=-3
{rank=same;a;b}
subgraph s { a : p--b
 c [a=b,
 c=d
 ] }
mustlink a,
b,;
style nodes where(-x+abs (y)*-2>3 and not(z in[1,2]))[label=f"{ a+b :.2f}"]
      /* the end */
>'''
TIDY = '''#!/usr/bin/env cdot
graph G <
  data """
     a,b
   """
  cluster nerhcm c=3
  node [shape=box]  // why

  let x = -3
  {rank=same; a; b}
  subgraph s {
    a:p -- b
    c [a=b,
      c=d
    ]
  }
  mustlink a,
    b
  style nodes where (-x + abs(y) * -2 > 3 and not (z in [1, 2])) [label=f"{ a+b :.2f}"]
  /* the end */
>
'''


def test_layout():
    assert formatted(UNTIDY) == TIDY
    assert formatted(TIDY) == TIDY


def test_line_ends_and_the_byte_order_mark_stay():
    assert formatted("\ufeffa;b // c\r\n") == "\ufeffa\r\nb  // c\r\n"


def test_an_empty_script_stays_empty():
    assert formatted(" \n") == ""


def test_a_broken_script_is_not_formatted():
    with pytest.raises(CdotError, match="never closed"):
        formatted("graph { a")
