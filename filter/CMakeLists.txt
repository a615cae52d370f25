tamis_add_objects(tamis tamis-filter
    filter.c keys.c predicate.c predicate_run.c pushdown.c eval/blocks.c eval/dictionary.c
    eval/eval.c eval/leaf.c eval/pair.c eval/sparse.c eval/symbols.c plan/bind.c
    plan/bind_leaf.c plan/compare.c plan/constant.c plan/lookup.c plan/method.c
    plan/method_numbers.c plan/method_run.c plan/method_strings.c plan/pair.c plan/portable.c
    plan/print.c plan/program.c plan/simplify.c syntax/cast.c syntax/conjuncts.c syntax/expr.c
    syntax/foreign.c syntax/lexer.c syntax/parse.c syntax/parse_atom.c syntax/pasted.c
    syntax/portable_literal.c
    value/characters.c value/floats.c value/key.c value/like.c value/number.c value/set.c
    value/temporal.c)
tamis_mark_cold(
    predicate.c pushdown.c plan/bind.c plan/bind_leaf.c plan/method_numbers.c plan/method_strings.c
    plan/portable.c plan/print.c plan/program.c plan/simplify.c syntax/expr.c syntax/foreign.c
    syntax/lexer.c syntax/parse.c syntax/parse_atom.c syntax/pasted.c
    syntax/portable_literal.c value/characters.c value/set.c
    value/temporal.c)
