tamis_add_objects(tamis tamis-filter
    bind.c bind_leaf.c cast.c characters.c compare.c conjuncts.c constant.c eval.c eval_leaf.c
    eval_pair.c expr.c filter.c floats.c foreign.c key.c lexer.c like.c lookup.c method.c
    method_numbers.c method_run.c method_strings.c number.c pair.c parse.c parse_atom.c pasted.c
    portable.c print.c program.c pushdown.c set.c simplify.c sparse.c temporal.c)
tamis_mark_cold(
    bind.c bind_leaf.c characters.c expr.c foreign.c lexer.c method_numbers.c method_strings.c
    parse.c parse_atom.c pasted.c portable.c print.c program.c pushdown.c set.c simplify.c
    temporal.c)
