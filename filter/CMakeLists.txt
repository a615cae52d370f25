tamis_add_objects(tamis tamis-filter
    bloom.c filter.c key_set.c keys.c predicate.c predicate_run.c pushdown.c threshold.c
    eval/blocks.c eval/computed.c eval/dictionary.c eval/eval.c eval/leaf.c eval/pair.c
    eval/sparse.c eval/symbols.c plan/bind.c plan/bind_leaf.c plan/bind_text.c plan/choice.c
    plan/compare.c plan/computed.c plan/computed_run.c plan/constant.c plan/hint.c plan/items.c
    plan/leaf.c plan/lookup.c plan/method.c plan/method_numbers.c plan/method_run.c
    plan/method_strings.c plan/operand.c plan/pair.c plan/portable.c plan/print.c plan/program.c
    plan/simplify.c syntax/call.c syntax/cast.c syntax/conjuncts.c syntax/expr.c syntax/foreign.c
    syntax/lexer.c syntax/parse.c syntax/parse_atom.c syntax/parse_bracket.c syntax/parse_stack.c
    syntax/pasted.c syntax/portable_literal.c term/arithmetic.c term/calendar.c term/casts.c
    term/constant.c term/exact.c term/functions.c term/host.c term/invert.c term/key_strip.c
    term/membership.c term/real.c term/stored.c term/strip.c term/term.c term/text.c
    term/time_zone.c term/times.c
    value/characters.c value/floats.c value/key.c value/like.c value/number.c value/set.c
    value/temporal.c value/wide.c)
tamis_mark_cold(
    predicate.c pushdown.c plan/bind.c plan/bind_leaf.c plan/bind_text.c plan/choice.c
    plan/computed.c plan/hint.c plan/leaf.c plan/method_numbers.c plan/method_strings.c
    plan/operand.c plan/portable.c plan/print.c plan/program.c plan/simplify.c syntax/call.c
    syntax/expr.c syntax/foreign.c syntax/lexer.c syntax/parse.c syntax/parse_atom.c
    syntax/parse_bracket.c syntax/parse_stack.c syntax/pasted.c syntax/portable_literal.c
    term/arithmetic.c term/functions.c term/term.c term/times.c value/characters.c value/set.c
    value/temporal.c)
