<abi-corpus version='2.1' soname='libtamis.so.0'>
<elf-function-symbols>
<elf-symbol name='tamis_array_validate' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_bloom_add' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_bloom_bits' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_bloom_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_bloom_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_builder_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_builder_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_builder_recover' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_cpu_feature' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_error_length_without_advice' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_error_reason' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_binary' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_bloom' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_bool' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_call' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_cast' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_column' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_date' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_decimal' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_double' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_duration' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_int' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_interval' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_null' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_op' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_set' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_string' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_threshold' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_time' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_timestamp' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_uint' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_expr_unary' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_apply' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_apply_selected' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_clone' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_compile' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_compile_expr' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_consume' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_indices' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_mask' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_refine' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_schema' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_filter_verdict' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_isa_available' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_isa_name' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_isa_select' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_compact' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_compact_bits' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_compact_strings' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_compare' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_count' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_decode' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_gather' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_indices' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_logic' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_minmax' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_range' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_kernels_select' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_predicate_codes' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_predicate_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_predicate_negate' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_predicate_range' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_predicate_set' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_predicate_strings' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_predicate_test' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_pushdown_columns' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_pushdown_conjuncts' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_pushdown_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_pushdown_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_pushdown_new_scoped' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_pushdown_sql' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_reason_name' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_count' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_divide' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_explain' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_get_stats' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_reads_column' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_schema' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_stream' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_stream_range' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_scan_warning' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_schema_check' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_schema_copy' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_schema_describe' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_schema_widen' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_set_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_set_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_estimate_rows' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_fragment_ids' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_from_batches' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_from_stream' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_schema' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_stream_error' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_threshold_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_threshold_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_threshold_tighten' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_vector_convert' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_vector_convert_stream' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_vector_decode' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_vector_parse' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_vector_prepare_schema' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_vector_print' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_vector_restore_schema' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_version' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_add' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_build' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_chart' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_from_bytes' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_identify' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_merge' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_to_bytes' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_verdicts' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_zonemap_zones' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
</elf-function-symbols>
<abi-instr address-size='64' path='tamis.h' language='LANG_C11'>
<array-type-def dimensions='1' type-id='005e281d' size-in-bits='256' alignment-in-bits='32' id='ae20620e'>
<subrange length='8' type-id='f0981eeb' id='56e0c0b1' />
</array-type-def>
<array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8192' id='b54ce520'>
<subrange length='1024' type-id='f0981eeb' id='c60446f8' />
</array-type-def>
<array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='128' id='c1c22e6c'>
<subrange length='2' type-id='f0981eeb' id='52efc4ef' />
</array-type-def>
<class-decl name='ArrowArray' size-in-bits='640' is-struct='yes' visibility='default' id='70f30c37'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='length' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='null_count' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='offset' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='n_buffers' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='n_children' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='buffers' type-id='63e171df' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='children' type-id='4d254e8f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='dictionary' type-id='18988cbf' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='release' type-id='25c39576' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='576'>
<var-decl name='private_data' type-id='eaa32e2f' visibility='default' />
</data-member>
</class-decl>
<class-decl name='ArrowArrayStream' size-in-bits='320' is-struct='yes' visibility='default' id='07025727'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='get_schema' type-id='1243294d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='get_next' type-id='5d1cc2e1' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='get_last_error' type-id='cb2463f5' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='release' type-id='f42bb16e' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='private_data' type-id='eaa32e2f' visibility='default' />
</data-member>
</class-decl>
<class-decl name='ArrowSchema' size-in-bits='576' is-struct='yes' visibility='default' id='d2141ee9'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='format' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='name' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='metadata' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='flags' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='n_children' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='children' type-id='af7ca5a1' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='dictionary' type-id='9f930c51' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='release' type-id='7a5936e0' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='private_data' type-id='eaa32e2f' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_allocator' size-in-bits='320' is-struct='yes' visibility='default' id='49ca630b'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='allocate' type-id='0bc7c9b4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='deallocate' type-id='1f6ac5aa' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='context' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='max_idle_bytes' type-id='b59d7dce' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_argument' size-in-bits='192' is-struct='yes' visibility='default' id='bbc2d2cd'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='integers' type-id='505bed1a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='floats' type-id='a6370261' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='strings' type-id='017619dc' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_batches_options' size-in-bits='256' is-struct='yes' visibility='default' id='5c1517af'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='validate' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='identity' type-id='c1c22e6c' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_binding' size-in-bits='320' is-struct='yes' visibility='default' id='38e6a72f'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='constants' type-id='f409f256' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='n_arguments' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='state' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='required' type-id='e2bc454e' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_bloom' is-struct='yes' visibility='default' id='a728e1c5' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_builder' is-struct='yes' visibility='default' id='9b58307d' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_call' size-in-bits='512' is-struct='yes' visibility='default' id='89c1c756'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='arguments' type-id='f409f256' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='n_arguments' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='n_rows' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='rows' type-id='5d6479ae' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='integers' type-id='cb785ebf' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='floats' type-id='7408d286' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='strings' type-id='68ee919b' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='allocate' type-id='1a42cfbb' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_catalog' size-in-bits='448' is-struct='yes' visibility='default' id='2215cfc1'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='functions' type-id='6ea3d0a3' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='n_functions' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='open_zone' type-id='82404d45' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='find_period' type-id='75628ae4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='close_zone' type-id='b7f9d8e6' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='next' type-id='413851d4' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_column' size-in-bits='384' is-struct='yes' visibility='default' id='497206a0'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='layout' type-id='96104681' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='32'>
<var-decl name='type' type-id='9e8daeaa' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='values' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='data' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='bits' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='validity' type-id='9f7200cf' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='validity_offset' type-id='b59d7dce' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_convert_options' size-in-bits='192' is-struct='yes' visibility='default' id='9768f594'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='isa' type-id='3424ed8a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='allocator' type-id='42a5f58a' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_error' size-in-bits='8192' is-struct='yes' visibility='default' id='8574d1d4'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='message' type-id='b54ce520' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_expr' is-struct='yes' visibility='default' id='11593235' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_filter' is-struct='yes' visibility='default' id='42f33eac' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_filter_options' size-in-bits='448' is-struct='yes' visibility='default' id='37fd91d1'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='isa' type-id='3424ed8a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='96'>
<var-decl name='float_order' type-id='6b0b37d8' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='columns' type-id='13956559' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='n_columns' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='validate' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='allocator' type-id='42a5f58a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='session' type-id='4a026e3d' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_fragment_info' size-in-bits='768' is-struct='yes' visibility='default' id='c0234e53'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='id' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='rows' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='identity' type-id='c1c22e6c' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='identity_is_unique' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='name' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='deleted_rows' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='identify_column' type-id='1bc394e0' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='576'>
<var-decl name='context' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='640'>
<var-decl name='bytes' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='704'>
<var-decl name='internal' type-id='eaa32e2f' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_function' size-in-bits='768' is-struct='yes' visibility='default' id='e4642dc6'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='name' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='result' type-id='005e281d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='96'>
<var-decl name='arguments' type-id='ae20620e' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='min_arguments' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='max_arguments' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='context' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='576'>
<var-decl name='bind' type-id='bed852b4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='640'>
<var-decl name='run' type-id='6b9f58d5' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='704'>
<var-decl name='release' type-id='b7f9d8e6' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_kernels' is-struct='yes' visibility='default' id='4a34d0c8' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_matrix' size-in-bits='384' is-struct='yes' visibility='default' id='b6d0d47f'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='values' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='rows' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='dimension' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='is_borrowed' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='validity' type-id='9f7200cf' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='element_validity' type-id='9f7200cf' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_parameter' size-in-bits='128' is-struct='yes' visibility='default' id='50014365'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='name' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='value' type-id='80dc63ee' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_predicate' is-struct='yes' visibility='default' id='6bf6053f' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_pushdown' is-struct='yes' visibility='default' id='7b9c0c4a' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_read_request' size-in-bits='640' is-struct='yes' visibility='default' id='7d9a6fa0'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='column' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='start' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='rows' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='wanted' type-id='9f7200cf' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='accepts_codes' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='selection' type-id='713a56f5' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='selected' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='needed' type-id='713a56f5' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='576'>
<var-decl name='max_bytes' type-id='9da381c4' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_row_range' size-in-bits='192' is-struct='yes' visibility='default' id='ced8cd28'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='fragment_id' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='start' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='end' type-id='9da381c4' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_rows' size-in-bits='320' is-struct='yes' visibility='default' id='68bffe17'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='data' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='element' type-id='289b33dd' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='dim' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='stride' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='plane' type-id='b59d7dce' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_scan' is-struct='yes' visibility='default' id='5f45f8d7' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_scan_options' size-in-bits='1856' is-struct='yes' visibility='default' id='608d68a6'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='where' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='builder' type-id='ea66b9e0' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='expr' type-id='80dc63ee' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='float_order' type-id='6b0b37d8' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='columns' type-id='13956559' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='n_columns' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='widen_structs' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='456'>
<var-decl name='vectors_as_lists' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='480'>
<var-decl name='vector_element' type-id='289b33dd' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='output_schema' type-id='d0b7e36c' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='576'>
<var-decl name='fragment_ids' type-id='505bed1a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='640'>
<var-decl name='n_fragment_ids' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='704'>
<var-decl name='splits' type-id='ad5b0ad1' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='768'>
<var-decl name='n_splits' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='832'>
<var-decl name='has_limit' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='896'>
<var-decl name='limit' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='960'>
<var-decl name='offset' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1024'>
<var-decl name='batch_size' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1088'>
<var-decl name='threads' type-id='95e97e5e' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1120'>
<var-decl name='isa' type-id='3424ed8a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1152'>
<var-decl name='zonemap' type-id='42c6bd45' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1216'>
<var-decl name='ignore_stored_zonemaps' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1280'>
<var-decl name='allocator' type-id='42a5f58a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1344'>
<var-decl name='interrupted' type-id='0bec2760' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1408'>
<var-decl name='context' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1472'>
<var-decl name='ignore_statistics' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1480'>
<var-decl name='validate_utf8' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1488'>
<var-decl name='full_batches' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1536'>
<var-decl name='row_ranges' type-id='89765857' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1600'>
<var-decl name='n_row_ranges' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1664'>
<var-decl name='row_addresses' type-id='713a56f5' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1728'>
<var-decl name='n_row_addresses' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='1792'>
<var-decl name='session' type-id='4a026e3d' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_scan_stats' size-in-bits='512' is-struct='yes' visibility='default' id='34a6f51b'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='fragments_total' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='fragments_read' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='rows_read' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='rows_skipped' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='rows_accepted' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='rows_out' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='progress' type-id='a0eb0f08' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_selection' size-in-bits='192' is-struct='yes' visibility='default' id='24966f84'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='form' type-id='7bf2eab9' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='data' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='count' type-id='b59d7dce' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_session' size-in-bits='384' is-struct='yes' visibility='default' id='48f65856'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='time_zone' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='now' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='catalog' type-id='413851d5' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='parameters' type-id='304b7238' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='n_parameters' type-id='b59d7dce' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_set' is-struct='yes' visibility='default' id='6289c2a2' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_source' is-struct='yes' visibility='default' id='786798ef' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_source_callbacks' size-in-bits='704' is-struct='yes' visibility='default' id='334a7668'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='one_pass' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='72'>
<var-decl name='decodes' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='describe' type-id='4895b369' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='check' type-id='cd79dca5' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='open_fragment' type-id='45169f59' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='next_chunk' type-id='c4a6c62e' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='read' type-id='cbf84bcc' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='live_rows' type-id='031825ed' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='close_chunk' type-id='b7f9d8e6' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='576'>
<var-decl name='close_fragment' type-id='b7f9d8e6' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='640'>
<var-decl name='close_source' type-id='b7f9d8e6' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_split' size-in-bits='192' is-struct='yes' visibility='default' id='0874a912'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='index' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='fragment_ids' type-id='505bed1a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='n_fragment_ids' type-id='b59d7dce' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_statistics' size-in-bits='448' is-struct='yes' visibility='default' id='5ac579b5'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='column' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='null_count' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='min' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='max' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='min_size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='max_size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='has_no_nans' type-id='c894953d' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_string' size-in-bits='128' is-struct='yes' visibility='default' id='a019d66b'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='data' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_threshold' is-struct='yes' visibility='default' id='b2be403d' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_time_zone_period' size-in-bits='192' is-struct='yes' visibility='default' id='076bb676'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='start' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='end' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='offset' type-id='3ff5601b' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_vector_options' size-in-bits='640' is-struct='yes' visibility='default' id='deb58d5c'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='isa' type-id='3424ed8a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='96'>
<var-decl name='element' type-id='289b33dd' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='column' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='descriptor' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='dimension' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='selection' type-id='9f7200cf' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='buffer' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='buffer_size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='fill_nulls' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='576'>
<var-decl name='fill' type-id='a0eb0f08' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_zonemap' is-struct='yes' visibility='default' id='8755b8f2' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_zonemap_options' size-in-bits='576' is-struct='yes' visibility='default' id='75192aa3'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='rows_per_zone' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='isa' type-id='3424ed8a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='160'>
<var-decl name='threads' type-id='95e97e5e' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='fragment_ids' type-id='505bed1a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='n_fragment_ids' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='interrupted' type-id='0bec2760' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='progress' type-id='ea4c9373' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='context' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='previous' type-id='42c6bd45' visibility='default' />
</data-member>
</class-decl>
<enum-decl name='tamis_comparison' id='169ba8d6'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_COMPARE_EQ' value='0' />
<enumerator name='TAMIS_COMPARE_NE' value='1' />
<enumerator name='TAMIS_COMPARE_LT' value='2' />
<enumerator name='TAMIS_COMPARE_LE' value='3' />
<enumerator name='TAMIS_COMPARE_GT' value='4' />
<enumerator name='TAMIS_COMPARE_GE' value='5' />
</enum-decl>
<enum-decl name='tamis_element' id='aff89e99'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_ELEMENT_DEFAULT' value='0' />
<enumerator name='TAMIS_ELEMENT_FLOAT32' value='1' />
<enumerator name='TAMIS_ELEMENT_FLOAT64' value='2' />
<enumerator name='TAMIS_ELEMENT_FLOAT16' value='3' />
<enumerator name='TAMIS_ELEMENT_BFLOAT16' value='4' />
<enumerator name='TAMIS_ELEMENT_INT8' value='5' />
</enum-decl>
<enum-decl name='tamis_float_order' id='04b98c1c'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_FLOAT_SQL' value='0' />
<enumerator name='TAMIS_FLOAT_IEEE' value='1' />
</enum-decl>
<enum-decl name='tamis_form' id='20bc6cdd'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_FORM_BITMAP' value='0' />
<enumerator name='TAMIS_FORM_BYTES' value='1' />
<enumerator name='TAMIS_FORM_INDICES' value='2' />
</enum-decl>
<enum-decl name='tamis_isa' id='79c2f45e'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_ISA_BEST' value='0' />
<enumerator name='TAMIS_ISA_SCALAR' value='1' />
<enumerator name='TAMIS_ISA_PORTABLE' value='2' />
<enumerator name='TAMIS_ISA_NEON' value='3' />
<enumerator name='TAMIS_ISA_AVX2' value='4' />
<enumerator name='TAMIS_ISA_AVX512' value='5' />
</enum-decl>
<enum-decl name='tamis_layout' id='41b9f7cd'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_LAYOUT_NUMBERS' value='0' />
<enumerator name='TAMIS_LAYOUT_PACKED' value='1' />
<enumerator name='TAMIS_LAYOUT_OFFSETS' value='2' />
<enumerator name='TAMIS_LAYOUT_POINTERS' value='3' />
</enum-decl>
<enum-decl name='tamis_logic' id='8374207b'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_LOGIC_COPY' value='0' />
<enumerator name='TAMIS_LOGIC_NOT' value='1' />
<enumerator name='TAMIS_LOGIC_AND' value='2' />
<enumerator name='TAMIS_LOGIC_OR' value='3' />
<enumerator name='TAMIS_LOGIC_AND_NOT' value='4' />
</enum-decl>
<enum-decl name='tamis_match' id='9504f1d0'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_MATCH_EQUAL' value='0' />
<enumerator name='TAMIS_MATCH_PREFIX' value='1' />
<enumerator name='TAMIS_MATCH_SUFFIX' value='2' />
<enumerator name='TAMIS_MATCH_CONTAINS' value='3' />
<enumerator name='TAMIS_MATCH_BETWEEN' value='4' />
</enum-decl>
<enum-decl name='tamis_number' id='be7bcdd6'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_NUMBER_INT8' value='0' />
<enumerator name='TAMIS_NUMBER_INT16' value='1' />
<enumerator name='TAMIS_NUMBER_INT32' value='2' />
<enumerator name='TAMIS_NUMBER_INT64' value='3' />
<enumerator name='TAMIS_NUMBER_INT128' value='4' />
<enumerator name='TAMIS_NUMBER_INT256' value='5' />
<enumerator name='TAMIS_NUMBER_UINT8' value='6' />
<enumerator name='TAMIS_NUMBER_UINT16' value='7' />
<enumerator name='TAMIS_NUMBER_UINT32' value='8' />
<enumerator name='TAMIS_NUMBER_UINT64' value='9' />
<enumerator name='TAMIS_NUMBER_FLOAT16' value='10' />
<enumerator name='TAMIS_NUMBER_FLOAT32' value='11' />
<enumerator name='TAMIS_NUMBER_FLOAT64' value='12' />
</enum-decl>
<enum-decl name='tamis_op' id='de2bdd48'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_OP_EQ' value='0' />
<enumerator name='TAMIS_OP_NE' value='1' />
<enumerator name='TAMIS_OP_LT' value='2' />
<enumerator name='TAMIS_OP_LE' value='3' />
<enumerator name='TAMIS_OP_GT' value='4' />
<enumerator name='TAMIS_OP_GE' value='5' />
<enumerator name='TAMIS_OP_NOT_DISTINCT' value='6' />
<enumerator name='TAMIS_OP_STARTS_WITH' value='7' />
<enumerator name='TAMIS_OP_ENDS_WITH' value='8' />
<enumerator name='TAMIS_OP_CONTAINS' value='9' />
<enumerator name='TAMIS_OP_NOT' value='10' />
<enumerator name='TAMIS_OP_IS_NULL' value='11' />
<enumerator name='TAMIS_OP_IS_TRUE' value='12' />
<enumerator name='TAMIS_OP_IS_FALSE' value='13' />
<enumerator name='TAMIS_OP_IS_NAN' value='14' />
<enumerator name='TAMIS_OP_AND' value='15' />
<enumerator name='TAMIS_OP_OR' value='16' />
<enumerator name='TAMIS_OP_BETWEEN' value='17' />
<enumerator name='TAMIS_OP_IN' value='18' />
<enumerator name='TAMIS_OP_LIKE' value='19' />
</enum-decl>
<enum-decl name='tamis_pushdown_part' id='7e3ccb95'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_PART_PUSHED' value='0' />
<enumerator name='TAMIS_PART_RESIDUAL' value='1' />
</enum-decl>
<enum-decl name='tamis_pushdown_scope' id='21934364'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_PUSH_PORTABLE' value='0' />
<enumerator name='TAMIS_PUSH_ALL' value='1' />
</enum-decl>
<enum-decl name='tamis_reason' id='097adce3'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_REASON_NONE' value='0' />
<enumerator name='TAMIS_REASON_INVALID_FILTER' value='1' />
<enumerator name='TAMIS_REASON_UNSUPPORTED_FILTER' value='2' />
<enumerator name='TAMIS_REASON_UNSUPPORTED_TYPE' value='3' />
<enumerator name='TAMIS_REASON_SCHEMA_MISMATCH' value='4' />
<enumerator name='TAMIS_REASON_UNSUPPORTED_STORAGE' value='5' />
<enumerator name='TAMIS_REASON_UNSUPPORTED_FORMAT' value='6' />
<enumerator name='TAMIS_REASON_CORRUPT_DATA' value='7' />
<enumerator name='TAMIS_REASON_WRONG_FORMAT' value='8' />
<enumerator name='TAMIS_REASON_UNEXPECTED_PARQUET' value='9' />
<enumerator name='TAMIS_REASON_UNSUPPORTED_DESCRIPTOR_VERSION' value='10' />
<enumerator name='TAMIS_REASON_UNKNOWN_FIELD' value='11' />
<enumerator name='TAMIS_REASON_MISSING_RESOLVED_VERSION' value='12' />
<enumerator name='TAMIS_REASON_MISSING_SPLIT_STATE' value='13' />
<enumerator name='TAMIS_REASON_UNSAFE_V1_STATE' value='14' />
</enum-decl>
<enum-decl name='tamis_time_unit' id='0d1803d1'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_UNIT_SECONDS' value='0' />
<enumerator name='TAMIS_UNIT_MILLISECONDS' value='1' />
<enumerator name='TAMIS_UNIT_MICROSECONDS' value='2' />
<enumerator name='TAMIS_UNIT_NANOSECONDS' value='3' />
</enum-decl>
<enum-decl name='tamis_value_type' id='96491101'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_VALUE_BOOL' value='0' />
<enumerator name='TAMIS_VALUE_INTEGER' value='1' />
<enumerator name='TAMIS_VALUE_FLOAT' value='2' />
<enumerator name='TAMIS_VALUE_STRING' value='3' />
</enum-decl>
<enum-decl name='tamis_vector_target' id='90eb8fb4'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_VECTOR_LANCE' value='0' />
<enumerator name='TAMIS_VECTOR_PARQUET' value='1' />
</enum-decl>
<enum-decl name='tamis_verdict' id='99881890'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_VERDICT_NONE' value='0' />
<enumerator name='TAMIS_VERDICT_SOME' value='1' />
<enumerator name='TAMIS_VERDICT_ALL' value='2' />
</enum-decl>
<function-decl name='tamis_array_validate' mangled-name='tamis_array_validate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_array_validate@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='9529881c' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_bloom_add' mangled-name='tamis_bloom_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_bloom_add@@tamis_0'>
<parameter type-id='006f5115' />
<parameter type-id='9529881c' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_bloom_bits' mangled-name='tamis_bloom_bits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_bloom_bits@@tamis_0'>
<parameter type-id='738ff330' />
<return type-id='eaa32e2f' />
</function-decl>
<function-decl name='tamis_bloom_free' mangled-name='tamis_bloom_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_bloom_free@@tamis_0'>
<parameter type-id='006f5115' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_bloom_new' mangled-name='tamis_bloom_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_bloom_new@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<parameter type-id='ee3ce62d' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_builder_free' mangled-name='tamis_builder_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_builder_free@@tamis_0'>
<parameter type-id='4f97b9ad' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_builder_new' mangled-name='tamis_builder_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_builder_new@@tamis_0'>
<parameter type-id='d2d90f85' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_builder_recover' mangled-name='tamis_builder_recover' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_builder_recover@@tamis_0'>
<parameter type-id='4f97b9ad' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_cpu_feature' mangled-name='tamis_cpu_feature' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_cpu_feature@@tamis_0'>
<parameter type-id='b59d7dce' />
<return type-id='80f4b756' />
</function-decl>
<function-decl name='tamis_error_length_without_advice' mangled-name='tamis_error_length_without_advice' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_error_length_without_advice@@tamis_0'>
<parameter type-id='6cbe080b' />
<return type-id='b59d7dce' />
</function-decl>
<function-decl name='tamis_error_reason' mangled-name='tamis_error_reason' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_error_reason@@tamis_0'>
<parameter type-id='6cbe080b' />
<return type-id='343fde2f' />
</function-decl>
<function-decl name='tamis_expr_binary' mangled-name='tamis_expr_binary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_binary@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='c0910c94' />
<parameter type-id='ab15aa45' />
<parameter type-id='ab15aa45' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_bloom' mangled-name='tamis_expr_bloom' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_bloom@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='006f5115' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_bool' mangled-name='tamis_expr_bool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_bool@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='c894953d' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_call' mangled-name='tamis_expr_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_call@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='80f4b756' />
<parameter type-id='dfee2830' />
<parameter type-id='b59d7dce' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_cast' mangled-name='tamis_expr_cast' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_cast@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='ab15aa45' />
<parameter type-id='80f4b756' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_column' mangled-name='tamis_expr_column' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_column@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='13956559' />
<parameter type-id='b59d7dce' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_date' mangled-name='tamis_expr_date' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_date@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='3ff5601b' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_decimal' mangled-name='tamis_expr_decimal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_decimal@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<parameter type-id='3ff5601b' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_double' mangled-name='tamis_expr_double' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_double@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='a0eb0f08' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_duration' mangled-name='tamis_expr_duration' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_duration@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='9da381c4' />
<parameter type-id='49ceb4c5' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_int' mangled-name='tamis_expr_int' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_int@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='9da381c4' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_interval' mangled-name='tamis_expr_interval' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_interval@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='3ff5601b' />
<parameter type-id='3ff5601b' />
<parameter type-id='9da381c4' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_null' mangled-name='tamis_expr_null' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_null@@tamis_0'>
<parameter type-id='4f97b9ad' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_op' mangled-name='tamis_expr_op' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_op@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='c0910c94' />
<parameter type-id='dfee2830' />
<parameter type-id='b59d7dce' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_set' mangled-name='tamis_expr_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_set@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='d3b6fad0' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_string' mangled-name='tamis_expr_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_string@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_threshold' mangled-name='tamis_expr_threshold' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_threshold@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='f9d6d4ae' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_time' mangled-name='tamis_expr_time' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_time@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='9da381c4' />
<parameter type-id='49ceb4c5' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_timestamp' mangled-name='tamis_expr_timestamp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_timestamp@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='9da381c4' />
<parameter type-id='49ceb4c5' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_uint' mangled-name='tamis_expr_uint' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_uint@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='9c313c2d' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_expr_unary' mangled-name='tamis_expr_unary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_expr_unary@@tamis_0'>
<parameter type-id='4f97b9ad' />
<parameter type-id='c0910c94' />
<parameter type-id='ab15aa45' />
<return type-id='ab15aa45' />
</function-decl>
<function-decl name='tamis_filter_apply' mangled-name='tamis_filter_apply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_apply@@tamis_0'>
<parameter type-id='964174fa' />
<parameter type-id='9529881c' />
<parameter type-id='18988cbf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_filter_apply_selected' mangled-name='tamis_filter_apply_selected' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_apply_selected@@tamis_0'>
<parameter type-id='964174fa' />
<parameter type-id='9529881c' />
<parameter type-id='9f7200cf' />
<parameter type-id='18988cbf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_filter_clone' mangled-name='tamis_filter_clone' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_clone@@tamis_0'>
<parameter type-id='964174fa' />
<parameter type-id='590ae370' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_filter_compile' mangled-name='tamis_filter_compile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_compile@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='80f4b756' />
<parameter type-id='2d4a88de' />
<parameter type-id='590ae370' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_filter_compile_expr' mangled-name='tamis_filter_compile_expr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_compile_expr@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='ea66b9e0' />
<parameter type-id='80dc63ee' />
<parameter type-id='2d4a88de' />
<parameter type-id='590ae370' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_filter_consume' mangled-name='tamis_filter_consume' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_consume@@tamis_0'>
<parameter type-id='964174fa' />
<parameter type-id='18988cbf' />
<parameter type-id='9f7200cf' />
<parameter type-id='18988cbf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_filter_free' mangled-name='tamis_filter_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_free@@tamis_0'>
<parameter type-id='964174fa' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_filter_indices' mangled-name='tamis_filter_indices' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_indices@@tamis_0'>
<parameter type-id='964174fa' />
<parameter type-id='9529881c' />
<parameter type-id='9f7200cf' />
<parameter type-id='90421557' />
<parameter type-id='cb785ebf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_filter_mask' mangled-name='tamis_filter_mask' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_mask@@tamis_0'>
<parameter type-id='964174fa' />
<parameter type-id='9529881c' />
<parameter type-id='ae3e8ca6' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_filter_refine' mangled-name='tamis_filter_refine' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_refine@@tamis_0'>
<parameter type-id='964174fa' />
<parameter type-id='9529881c' />
<parameter type-id='ae3e8ca6' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_filter_schema' mangled-name='tamis_filter_schema' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_schema@@tamis_0'>
<parameter type-id='c7cb50dd' />
<parameter type-id='9f930c51' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_filter_verdict' mangled-name='tamis_filter_verdict' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_filter_verdict@@tamis_0'>
<parameter type-id='c7cb50dd' />
<parameter type-id='9da381c4' />
<parameter type-id='c0ca1a0e' />
<parameter type-id='b59d7dce' />
<parameter type-id='6a8cfedb' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_free' mangled-name='tamis_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_free@@tamis_0'>
<parameter type-id='eaa32e2f' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_isa_available' mangled-name='tamis_isa_available' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_isa_available@@tamis_0'>
<parameter type-id='3424ed8a' />
<return type-id='c894953d' />
</function-decl>
<function-decl name='tamis_isa_name' mangled-name='tamis_isa_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_isa_name@@tamis_0'>
<parameter type-id='3424ed8a' />
<return type-id='80f4b756' />
</function-decl>
<function-decl name='tamis_isa_select' mangled-name='tamis_isa_select' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_isa_select@@tamis_0'>
<parameter type-id='3424ed8a' />
<parameter type-id='8a9b3b55' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_kernels_compact' mangled-name='tamis_kernels_compact' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_compact@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='b59d7dce' />
<parameter type-id='eaa32e2f' />
<parameter type-id='9f7200cf' />
<parameter type-id='b59d7dce' />
<parameter type-id='b59d7dce' />
<parameter type-id='eaa32e2f' />
<parameter type-id='78c01427' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_kernels_compact_bits' mangled-name='tamis_kernels_compact_bits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_compact_bits@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='9f7200cf' />
<parameter type-id='b59d7dce' />
<parameter type-id='9f7200cf' />
<parameter type-id='b59d7dce' />
<parameter type-id='b59d7dce' />
<parameter type-id='ae3e8ca6' />
<return type-id='b59d7dce' />
</function-decl>
<function-decl name='tamis_kernels_compact_strings' mangled-name='tamis_kernels_compact_strings' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_compact_strings@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='b59d7dce' />
<parameter type-id='eaa32e2f' />
<parameter type-id='eaa32e2f' />
<parameter type-id='9f7200cf' />
<parameter type-id='b59d7dce' />
<parameter type-id='b59d7dce' />
<parameter type-id='eaa32e2f' />
<parameter type-id='eaa32e2f' />
<parameter type-id='78c01427' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_kernels_compare' mangled-name='tamis_kernels_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_compare@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='801dd11a' />
<parameter type-id='46304c31' />
<parameter type-id='46304c31' />
<parameter type-id='b59d7dce' />
<parameter type-id='b70428bf' />
<parameter type-id='ea39bfe2' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_kernels_count' mangled-name='tamis_kernels_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_count@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='9f7200cf' />
<parameter type-id='b59d7dce' />
<parameter type-id='b59d7dce' />
<return type-id='b59d7dce' />
</function-decl>
<function-decl name='tamis_kernels_decode' mangled-name='tamis_kernels_decode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_decode@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='bd87f8b4' />
<parameter type-id='9f7200cf' />
<parameter type-id='b59d7dce' />
<parameter type-id='b59d7dce' />
<parameter type-id='289b33dd' />
<parameter type-id='eaa32e2f' />
<parameter type-id='78c01427' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_kernels_free' mangled-name='tamis_kernels_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_free@@tamis_0'>
<parameter type-id='e26f5a4f' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_kernels_gather' mangled-name='tamis_kernels_gather' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_gather@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='b59d7dce' />
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<parameter type-id='a6798dcc' />
<parameter type-id='b59d7dce' />
<parameter type-id='eaa32e2f' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_kernels_indices' mangled-name='tamis_kernels_indices' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_indices@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='9f7200cf' />
<parameter type-id='b59d7dce' />
<parameter type-id='8f92235e' />
<parameter type-id='90421557' />
<return type-id='b59d7dce' />
</function-decl>
<function-decl name='tamis_kernels_logic' mangled-name='tamis_kernels_logic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_logic@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='ab06aecf' />
<parameter type-id='9f7200cf' />
<parameter type-id='b59d7dce' />
<parameter type-id='b59d7dce' />
<parameter type-id='ae3e8ca6' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_kernels_minmax' mangled-name='tamis_kernels_minmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_minmax@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='9e8daeaa' />
<parameter type-id='eaa32e2f' />
<parameter type-id='9f7200cf' />
<parameter type-id='b59d7dce' />
<parameter type-id='b59d7dce' />
<parameter type-id='eaa32e2f' />
<parameter type-id='eaa32e2f' />
<parameter type-id='78c01427' />
<parameter type-id='78c01427' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_kernels_new' mangled-name='tamis_kernels_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_new@@tamis_0'>
<parameter type-id='3424ed8a' />
<parameter type-id='d94b4b6c' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_kernels_range' mangled-name='tamis_kernels_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_range@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='9e8daeaa' />
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<parameter type-id='eaa32e2f' />
<parameter type-id='eaa32e2f' />
<parameter type-id='ae3e8ca6' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_kernels_select' mangled-name='tamis_kernels_select' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_kernels_select@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='b59d7dce' />
<parameter type-id='b70428bf' />
<parameter type-id='ea39bfe2' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_predicate_codes' mangled-name='tamis_predicate_codes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_predicate_codes@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='9e8daeaa' />
<parameter type-id='9f7200cf' />
<parameter type-id='b59d7dce' />
<parameter type-id='b186e447' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_predicate_free' mangled-name='tamis_predicate_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_predicate_free@@tamis_0'>
<parameter type-id='1f9312d7' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_predicate_negate' mangled-name='tamis_predicate_negate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_predicate_negate@@tamis_0'>
<parameter type-id='1f9312d7' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_predicate_range' mangled-name='tamis_predicate_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_predicate_range@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='9e8daeaa' />
<parameter type-id='eaa32e2f' />
<parameter type-id='eaa32e2f' />
<parameter type-id='b186e447' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_predicate_set' mangled-name='tamis_predicate_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_predicate_set@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='9e8daeaa' />
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<parameter type-id='b186e447' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_predicate_strings' mangled-name='tamis_predicate_strings' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_predicate_strings@@tamis_0'>
<parameter type-id='b5b47a7c' />
<parameter type-id='5d5afd0c' />
<parameter type-id='017619dc' />
<parameter type-id='b59d7dce' />
<parameter type-id='b186e447' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_predicate_test' mangled-name='tamis_predicate_test' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_predicate_test@@tamis_0'>
<parameter type-id='a02378d6' />
<parameter type-id='46304c31' />
<parameter type-id='b59d7dce' />
<parameter type-id='b70428bf' />
<parameter type-id='ea39bfe2' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_pushdown_columns' mangled-name='tamis_pushdown_columns' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_pushdown_columns@@tamis_0'>
<parameter type-id='94b20253' />
<parameter type-id='51c6da29' />
<parameter type-id='78c01427' />
<return type-id='13956559' />
</function-decl>
<function-decl name='tamis_pushdown_conjuncts' mangled-name='tamis_pushdown_conjuncts' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_pushdown_conjuncts@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='ea66b9e0' />
<parameter type-id='dfee2830' />
<parameter type-id='b59d7dce' />
<parameter type-id='2d4a88de' />
<parameter type-id='0ab28688' />
<parameter type-id='d8e6b335' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_pushdown_free' mangled-name='tamis_pushdown_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_pushdown_free@@tamis_0'>
<parameter type-id='c6a3cbf8' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_pushdown_new' mangled-name='tamis_pushdown_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_pushdown_new@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='80f4b756' />
<parameter type-id='2d4a88de' />
<parameter type-id='85d9db96' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_pushdown_new_scoped' mangled-name='tamis_pushdown_new_scoped' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_pushdown_new_scoped@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='80f4b756' />
<parameter type-id='2d4a88de' />
<parameter type-id='0ab28688' />
<parameter type-id='85d9db96' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_pushdown_sql' mangled-name='tamis_pushdown_sql' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_pushdown_sql@@tamis_0'>
<parameter type-id='94b20253' />
<parameter type-id='51c6da29' />
<return type-id='80f4b756' />
</function-decl>
<function-decl name='tamis_reason_name' mangled-name='tamis_reason_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_reason_name@@tamis_0'>
<parameter type-id='343fde2f' />
<return type-id='80f4b756' />
</function-decl>
<function-decl name='tamis_scan_count' mangled-name='tamis_scan_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_count@@tamis_0'>
<parameter type-id='39b0e43f' />
<parameter type-id='cb785ebf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_scan_divide' mangled-name='tamis_scan_divide' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_divide@@tamis_0'>
<parameter type-id='39b0e43f' />
<parameter type-id='9da381c4' />
<parameter type-id='6a32baec' />
<parameter type-id='78c01427' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_scan_explain' mangled-name='tamis_scan_explain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_explain@@tamis_0'>
<parameter type-id='bb66c600' />
<parameter type-id='9b23c9ad' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_scan_free' mangled-name='tamis_scan_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_free@@tamis_0'>
<parameter type-id='39b0e43f' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_scan_get_stats' mangled-name='tamis_scan_get_stats' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_get_stats@@tamis_0'>
<parameter type-id='39b0e43f' />
<parameter type-id='9e528c8b' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_scan_new' mangled-name='tamis_scan_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_new@@tamis_0'>
<parameter type-id='e1a99c17' />
<parameter type-id='f38adf73' />
<parameter type-id='e6770d0f' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_scan_reads_column' mangled-name='tamis_scan_reads_column' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_reads_column@@tamis_0'>
<parameter type-id='bb66c600' />
<parameter type-id='9da381c4' />
<return type-id='c894953d' />
</function-decl>
<function-decl name='tamis_scan_schema' mangled-name='tamis_scan_schema' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_schema@@tamis_0'>
<parameter type-id='bb66c600' />
<parameter type-id='9f930c51' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_scan_stream' mangled-name='tamis_scan_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_stream@@tamis_0'>
<parameter type-id='39b0e43f' />
<parameter type-id='a2c1fcbf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_scan_stream_range' mangled-name='tamis_scan_stream_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_stream_range@@tamis_0'>
<parameter type-id='39b0e43f' />
<parameter type-id='89765857' />
<parameter type-id='a2c1fcbf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_scan_warning' mangled-name='tamis_scan_warning' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_scan_warning@@tamis_0'>
<parameter type-id='bb66c600' />
<parameter type-id='b59d7dce' />
<return type-id='80f4b756' />
</function-decl>
<function-decl name='tamis_schema_check' mangled-name='tamis_schema_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_schema_check@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='d0b7e36c' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_schema_copy' mangled-name='tamis_schema_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_schema_copy@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='9f930c51' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_schema_describe' mangled-name='tamis_schema_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_schema_describe@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='9b23c9ad' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_schema_widen' mangled-name='tamis_schema_widen' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_schema_widen@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='d0b7e36c' />
<parameter type-id='9f930c51' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_set_free' mangled-name='tamis_set_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_set_free@@tamis_0'>
<parameter type-id='d3b6fad0' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_set_new' mangled-name='tamis_set_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_set_new@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='9529881c' />
<parameter type-id='430d178e' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_source_estimate_rows' mangled-name='tamis_source_estimate_rows' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_estimate_rows@@tamis_0'>
<parameter type-id='a1e95f3c' />
<parameter type-id='cb785ebf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_source_fragment_ids' mangled-name='tamis_source_fragment_ids' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_fragment_ids@@tamis_0'>
<parameter type-id='a1e95f3c' />
<parameter type-id='e37ce48f' />
<parameter type-id='78c01427' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_source_free' mangled-name='tamis_source_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_free@@tamis_0'>
<parameter type-id='e1a99c17' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_source_from_batches' mangled-name='tamis_source_from_batches' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_from_batches@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='18988cbf' />
<parameter type-id='b59d7dce' />
<parameter type-id='6d6b9e6a' />
<parameter type-id='7b00f407' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_source_from_stream' mangled-name='tamis_source_from_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_from_stream@@tamis_0'>
<parameter type-id='a2c1fcbf' />
<parameter type-id='6d6b9e6a' />
<parameter type-id='7b00f407' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_source_new' mangled-name='tamis_source_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_new@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='9da381c4' />
<parameter type-id='53df8bc5' />
<parameter type-id='eaa32e2f' />
<parameter type-id='7b00f407' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_source_schema' mangled-name='tamis_source_schema' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_schema@@tamis_0'>
<parameter type-id='a1e95f3c' />
<parameter type-id='9f930c51' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_stream_error' mangled-name='tamis_stream_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_stream_error@@tamis_0'>
<parameter type-id='19b944dc' />
<return type-id='6cbe080b' />
</function-decl>
<function-decl name='tamis_threshold_free' mangled-name='tamis_threshold_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_threshold_free@@tamis_0'>
<parameter type-id='f9d6d4ae' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_threshold_new' mangled-name='tamis_threshold_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_threshold_new@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='d4309085' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_threshold_tighten' mangled-name='tamis_threshold_tighten' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_threshold_tighten@@tamis_0'>
<parameter type-id='f9d6d4ae' />
<parameter type-id='c0910c94' />
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_vector_convert' mangled-name='tamis_vector_convert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_vector_convert@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='18988cbf' />
<parameter type-id='d0b7e36c' />
<parameter type-id='7ddc19ef' />
<parameter type-id='18988cbf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_vector_convert_stream' mangled-name='tamis_vector_convert_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_vector_convert_stream@@tamis_0'>
<parameter type-id='a2c1fcbf' />
<parameter type-id='d0b7e36c' />
<parameter type-id='7ddc19ef' />
<parameter type-id='a2c1fcbf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_vector_decode' mangled-name='tamis_vector_decode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_vector_decode@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='9529881c' />
<parameter type-id='b59d7dce' />
<parameter type-id='078f416d' />
<parameter type-id='90d81d57' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_vector_parse' mangled-name='tamis_vector_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_vector_parse@@tamis_0'>
<parameter type-id='80f4b756' />
<parameter type-id='cb785ebf' />
<parameter type-id='de916488' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_vector_prepare_schema' mangled-name='tamis_vector_prepare_schema' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_vector_prepare_schema@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='bf471ca8' />
<parameter type-id='9f930c51' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_vector_print' mangled-name='tamis_vector_print' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_vector_print@@tamis_0'>
<parameter type-id='9da381c4' />
<parameter type-id='289b33dd' />
<parameter type-id='26a90f95' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_vector_restore_schema' mangled-name='tamis_vector_restore_schema' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_vector_restore_schema@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='9f930c51' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_version' mangled-name='tamis_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_version@@tamis_0'>
<return type-id='80f4b756' />
</function-decl>
<function-decl name='tamis_zonemap_add' mangled-name='tamis_zonemap_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_add@@tamis_0'>
<parameter type-id='76f8b360' />
<parameter type-id='9da381c4' />
<parameter type-id='9529881c' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_zonemap_build' mangled-name='tamis_zonemap_build' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_build@@tamis_0'>
<parameter type-id='e1a99c17' />
<parameter type-id='13956559' />
<parameter type-id='b59d7dce' />
<parameter type-id='60a84c36' />
<parameter type-id='93823d7e' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_zonemap_chart' mangled-name='tamis_zonemap_chart' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_chart@@tamis_0'>
<parameter type-id='42c6bd45' />
<parameter type-id='80f4b756' />
<parameter type-id='b59d7dce' />
<parameter type-id='9b23c9ad' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_zonemap_free' mangled-name='tamis_zonemap_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_free@@tamis_0'>
<parameter type-id='76f8b360' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_zonemap_from_bytes' mangled-name='tamis_zonemap_from_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_from_bytes@@tamis_0'>
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<parameter type-id='93823d7e' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_zonemap_identify' mangled-name='tamis_zonemap_identify' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_identify@@tamis_0'>
<parameter type-id='76f8b360' />
<parameter type-id='104aa96e' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_zonemap_merge' mangled-name='tamis_zonemap_merge' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_merge@@tamis_0'>
<parameter type-id='8c5fc930' />
<parameter type-id='b59d7dce' />
<parameter type-id='93823d7e' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_zonemap_new' mangled-name='tamis_zonemap_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_new@@tamis_0'>
<parameter type-id='d0b7e36c' />
<parameter type-id='13956559' />
<parameter type-id='b59d7dce' />
<parameter type-id='60a84c36' />
<parameter type-id='93823d7e' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_zonemap_to_bytes' mangled-name='tamis_zonemap_to_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_to_bytes@@tamis_0'>
<parameter type-id='42c6bd45' />
<parameter type-id='63e171df' />
<parameter type-id='78c01427' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_zonemap_verdicts' mangled-name='tamis_zonemap_verdicts' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_verdicts@@tamis_0'>
<parameter type-id='42c6bd45' />
<parameter type-id='c7cb50dd' />
<parameter type-id='9da381c4' />
<parameter type-id='6a8cfedb' />
<parameter type-id='b59d7dce' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-decl name='tamis_zonemap_zones' mangled-name='tamis_zonemap_zones' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_zonemap_zones@@tamis_0'>
<parameter type-id='42c6bd45' />
<parameter type-id='80f4b756' />
<parameter type-id='a2c1fcbf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-decl>
<function-type size-in-bits='64' id='146d46ed'>
<parameter type-id='eaa32e2f' />
<parameter type-id='9da381c4' />
<parameter type-id='63e171df' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='2867d9f1'>
<parameter type-id='80f4b756' />
<parameter type-id='63e171df' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='3b757b4a'>
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<return type-id='eaa32e2f' />
</function-type>
<function-type size-in-bits='64' id='43936d0a'>
<parameter type-id='eaa32e2f' />
<parameter type-id='54e6d601' />
<parameter type-id='18988cbf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='45e7190c'>
<parameter type-id='eaa32e2f' />
<parameter type-id='63e171df' />
<parameter type-id='cb785ebf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='4d748c99'>
<parameter type-id='eaa32e2f' />
<parameter type-id='9da381c4' />
<parameter type-id='9f7200cf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='588ca2ca'>
<parameter type-id='eaa32e2f' />
<parameter type-id='9da381c4' />
<return type-id='e0368a07' />
</function-type>
<function-type size-in-bits='64' id='5ec75be1'>
<parameter type-id='eaa32e2f' />
<parameter type-id='9da381c4' />
<parameter type-id='9da381c4' />
<parameter type-id='5d6479ae' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='6148dacf'>
<parameter type-id='eaa32e2f' />
<parameter type-id='9da381c4' />
<parameter type-id='9da381c4' />
<parameter type-id='9da381c4' />
<return type-id='48b5725f' />
</function-type>
<function-type size-in-bits='64' id='61b4470e'>
<parameter type-id='eaa32e2f' />
<parameter type-id='80f4b756' />
<parameter type-id='5d6479ae' />
<return type-id='48b5725f' />
</function-type>
<function-type size-in-bits='64' id='65c9a2a8'>
<parameter type-id='eaa32e2f' />
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<return type-id='48b5725f' />
</function-type>
<function-type size-in-bits='64' id='7b92833e'>
<parameter type-id='9f930c51' />
<return type-id='48b5725f' />
</function-type>
<function-type size-in-bits='64' id='8599dd7d'>
<parameter type-id='eaa32e2f' />
<parameter type-id='9da381c4' />
<parameter type-id='4643ac33' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='931788b7'>
<parameter type-id='30ad72dc' />
<parameter type-id='b59d7dce' />
<return type-id='eaa32e2f' />
</function-type>
<function-type size-in-bits='64' id='9b3b543e'>
<parameter type-id='eaa32e2f' />
<return type-id='c894953d' />
</function-type>
<function-type size-in-bits='64' id='a42e62b4'>
<parameter type-id='18988cbf' />
<return type-id='48b5725f' />
</function-type>
<function-type size-in-bits='64' id='c3391309'>
<parameter type-id='a2c1fcbf' />
<return type-id='80f4b756' />
</function-type>
<function-type size-in-bits='64' id='c5c76c9c'>
<parameter type-id='eaa32e2f' />
<return type-id='48b5725f' />
</function-type>
<function-type size-in-bits='64' id='d4a32ff2'>
<parameter type-id='69dd7437' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='db56b3c1'>
<parameter type-id='a2c1fcbf' />
<parameter type-id='9f930c51' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='f0507fe9'>
<parameter type-id='eaa32e2f' />
<parameter type-id='30ad72dd' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='f1320f05'>
<parameter type-id='a2c1fcbf' />
<parameter type-id='18988cbf' />
<return type-id='95e97e5e' />
</function-type>
<function-type size-in-bits='64' id='f9c31da4'>
<parameter type-id='a2c1fcbf' />
<return type-id='48b5725f' />
</function-type>
<pointer-type-def type-id='054f6baa' size-in-bits='64' id='006f5115' />
<pointer-type-def type-id='8f70181e' size-in-bits='64' id='017619dc' />
<pointer-type-def type-id='5ec75be1' size-in-bits='64' id='031825ed' />
<pointer-type-def type-id='108990d5' size-in-bits='64' id='078f416d' />
<pointer-type-def type-id='3b757b4a' size-in-bits='64' id='0bc7c9b4' />
<pointer-type-def type-id='9b3b543e' size-in-bits='64' id='0bec2760' />
<pointer-type-def type-id='b73dcdb0' size-in-bits='64' id='104aa96e' />
<pointer-type-def type-id='db56b3c1' size-in-bits='64' id='1243294d' />
<pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559' />
<pointer-type-def type-id='70f30c37' size-in-bits='64' id='18988cbf' />
<pointer-type-def type-id='4b87211e' size-in-bits='64' id='19b944dc' />
<pointer-type-def type-id='931788b7' size-in-bits='64' id='1a42cfbb' />
<pointer-type-def type-id='61b4470e' size-in-bits='64' id='1bc394e0' />
<pointer-type-def type-id='65c9a2a8' size-in-bits='64' id='1f6ac5aa' />
<pointer-type-def type-id='cc87e788' size-in-bits='64' id='1f9312d7' />
<pointer-type-def type-id='a42e62b4' size-in-bits='64' id='25c39576' />
<pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95' />
<pointer-type-def type-id='95c3d640' size-in-bits='64' id='2d4a88de' />
<pointer-type-def type-id='7a2507c2' size-in-bits='64' id='304b7238' />
<pointer-type-def type-id='89c1c756' size-in-bits='64' id='30ad72dc' />
<pointer-type-def type-id='be0ea2bb' size-in-bits='64' id='30ad72dd' />
<pointer-type-def type-id='c61168da' size-in-bits='64' id='39b0e43f' />
<pointer-type-def type-id='3405db76' size-in-bits='64' id='413851d4' />
<pointer-type-def type-id='3405db77' size-in-bits='64' id='413851d5' />
<pointer-type-def type-id='a1cc52a4' size-in-bits='64' id='42a5f58a' />
<pointer-type-def type-id='d7a6eced' size-in-bits='64' id='42c6bd45' />
<pointer-type-def type-id='d3b6fad0' size-in-bits='64' id='430d178e' />
<pointer-type-def type-id='146d46ed' size-in-bits='64' id='45169f59' />
<pointer-type-def type-id='e6572581' size-in-bits='64' id='46304c31' />
<pointer-type-def type-id='030cba00' size-in-bits='64' id='4643ac33' />
<pointer-type-def type-id='8599dd7d' size-in-bits='64' id='4895b369' />
<pointer-type-def type-id='42ecf2c5' size-in-bits='64' id='4a026e3d' />
<pointer-type-def type-id='18988cbf' size-in-bits='64' id='4d254e8f' />
<pointer-type-def type-id='d895c73a' size-in-bits='64' id='4f97b9ad' />
<pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a' />
<pointer-type-def type-id='1e85f46d' size-in-bits='64' id='53df8bc5' />
<pointer-type-def type-id='5637d6b1' size-in-bits='64' id='54e6d601' />
<pointer-type-def type-id='964174fa' size-in-bits='64' id='590ae370' />
<pointer-type-def type-id='f1320f05' size-in-bits='64' id='5d1cc2e1' />
<pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae' />
<pointer-type-def type-id='d90c7c98' size-in-bits='64' id='60a84c36' />
<pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df' />
<pointer-type-def type-id='971ba0d3' size-in-bits='64' id='64cfc682' />
<pointer-type-def type-id='e2bc454e' size-in-bits='64' id='68ee919b' />
<pointer-type-def type-id='25c41f44' size-in-bits='64' id='69dd7437' />
<pointer-type-def type-id='8a2ddcce' size-in-bits='64' id='6a32baec' />
<pointer-type-def type-id='9427ebac' size-in-bits='64' id='6a8cfedb' />
<pointer-type-def type-id='f0507fe9' size-in-bits='64' id='6b9f58d5' />
<pointer-type-def type-id='7ee5ca83' size-in-bits='64' id='6cbe080b' />
<pointer-type-def type-id='50d51204' size-in-bits='64' id='6d6b9e6a' />
<pointer-type-def type-id='62ee9e9b' size-in-bits='64' id='6ea3d0a3' />
<pointer-type-def type-id='c3b7ba7d' size-in-bits='64' id='713a56f5' />
<pointer-type-def type-id='5600fe3a' size-in-bits='64' id='738ff330' />
<pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286' />
<pointer-type-def type-id='588ca2ca' size-in-bits='64' id='75628ae4' />
<pointer-type-def type-id='e27c0d5d' size-in-bits='64' id='76f8b360' />
<pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427' />
<pointer-type-def type-id='7b92833e' size-in-bits='64' id='7a5936e0' />
<pointer-type-def type-id='e1a99c17' size-in-bits='64' id='7b00f407' />
<pointer-type-def type-id='f3cb2f9f' size-in-bits='64' id='7ddc19ef' />
<pointer-type-def type-id='bb03b930' size-in-bits='64' id='80dc63ee' />
<pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756' />
<pointer-type-def type-id='2867d9f1' size-in-bits='64' id='82404d45' />
<pointer-type-def type-id='c6a3cbf8' size-in-bits='64' id='85d9db96' />
<pointer-type-def type-id='82229887' size-in-bits='64' id='89765857' />
<pointer-type-def type-id='39aa7f77' size-in-bits='64' id='8a2ddcce' />
<pointer-type-def type-id='3424ed8a' size-in-bits='64' id='8a9b3b55' />
<pointer-type-def type-id='f8af903a' size-in-bits='64' id='8c5fc930' />
<pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557' />
<pointer-type-def type-id='fea8df87' size-in-bits='64' id='90d81d57' />
<pointer-type-def type-id='76f8b360' size-in-bits='64' id='93823d7e' />
<pointer-type-def type-id='e9f9746b' size-in-bits='64' id='94b20253' />
<pointer-type-def type-id='155cd8de' size-in-bits='64' id='9529881c' />
<pointer-type-def type-id='2fd141b5' size-in-bits='64' id='964174fa' />
<pointer-type-def type-id='26a90f95' size-in-bits='64' id='9b23c9ad' />
<pointer-type-def type-id='59d57632' size-in-bits='64' id='9e528c8b' />
<pointer-type-def type-id='2b61797f' size-in-bits='64' id='9f7200cf' />
<pointer-type-def type-id='d2141ee9' size-in-bits='64' id='9f930c51' />
<pointer-type-def type-id='51fb01b8' size-in-bits='64' id='a02378d6' />
<pointer-type-def type-id='7a28997e' size-in-bits='64' id='a1e95f3c' />
<pointer-type-def type-id='07025727' size-in-bits='64' id='a2c1fcbf' />
<pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261' />
<pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc' />
<pointer-type-def type-id='f949ee20' size-in-bits='64' id='ab15aa45' />
<pointer-type-def type-id='015b10a1' size-in-bits='64' id='ad5b0ad1' />
<pointer-type-def type-id='b96825af' size-in-bits='64' id='ae3e8ca6' />
<pointer-type-def type-id='9f930c51' size-in-bits='64' id='af7ca5a1' />
<pointer-type-def type-id='1f9312d7' size-in-bits='64' id='b186e447' />
<pointer-type-def type-id='0ec2d454' size-in-bits='64' id='b5b47a7c' />
<pointer-type-def type-id='49bb678f' size-in-bits='64' id='b70428bf' />
<pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6' />
<pointer-type-def type-id='6bd1e22a' size-in-bits='64' id='bb66c600' />
<pointer-type-def type-id='b11364d6' size-in-bits='64' id='bd87f8b4' />
<pointer-type-def type-id='d4a32ff2' size-in-bits='64' id='bed852b4' />
<pointer-type-def type-id='2fd17e50' size-in-bits='64' id='c0ca1a0e' />
<pointer-type-def type-id='45e7190c' size-in-bits='64' id='c4a6c62e' />
<pointer-type-def type-id='b16eb27b' size-in-bits='64' id='c6a3cbf8' />
<pointer-type-def type-id='0140a9e5' size-in-bits='64' id='c7cb50dd' />
<pointer-type-def type-id='c3391309' size-in-bits='64' id='cb2463f5' />
<pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf' />
<pointer-type-def type-id='43936d0a' size-in-bits='64' id='cbf84bcc' />
<pointer-type-def type-id='4d748c99' size-in-bits='64' id='cd79dca5' />
<pointer-type-def type-id='298f624e' size-in-bits='64' id='d0b7e36c' />
<pointer-type-def type-id='4f97b9ad' size-in-bits='64' id='d2d90f85' />
<pointer-type-def type-id='8c40d5b9' size-in-bits='64' id='d3b6fad0' />
<pointer-type-def type-id='f9d6d4ae' size-in-bits='64' id='d4309085' />
<pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335' />
<pointer-type-def type-id='e26f5a4f' size-in-bits='64' id='d94b4b6c' />
<pointer-type-def type-id='289b33dd' size-in-bits='64' id='de916488' />
<pointer-type-def type-id='451f153a' size-in-bits='64' id='dfee2830' />
<pointer-type-def type-id='d5bacfee' size-in-bits='64' id='e1a99c17' />
<pointer-type-def type-id='4cd84543' size-in-bits='64' id='e26f5a4f' />
<pointer-type-def type-id='cb785ebf' size-in-bits='64' id='e37ce48f' />
<pointer-type-def type-id='39b0e43f' size-in-bits='64' id='e6770d0f' />
<pointer-type-def type-id='255207bf' size-in-bits='64' id='ea39bfe2' />
<pointer-type-def type-id='6148dacf' size-in-bits='64' id='ea4c9373' />
<pointer-type-def type-id='da120a8a' size-in-bits='64' id='ea66b9e0' />
<pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f' />
<pointer-type-def type-id='006f5115' size-in-bits='64' id='ee3ce62d' />
<pointer-type-def type-id='5183d68b' size-in-bits='64' id='f38adf73' />
<pointer-type-def type-id='e0cc9238' size-in-bits='64' id='f409f256' />
<pointer-type-def type-id='f9c31da4' size-in-bits='64' id='f42bb16e' />
<pointer-type-def type-id='209473c6' size-in-bits='64' id='f9d6d4ae' />
<pointer-type-def type-id='a04def3e' size-in-bits='64' id='fea8df87' />
<qualified-type-def type-id='2fd141b5' const='yes' id='0140a9e5' />
<qualified-type-def type-id='aa20fbf1' const='yes' id='015b10a1' />
<qualified-type-def type-id='4cd84543' const='yes' id='0ec2d454' />
<qualified-type-def type-id='eede2385' const='yes' id='108990d5' />
<qualified-type-def type-id='70f30c37' const='yes' id='155cd8de' />
<qualified-type-def type-id='f6f4d29d' const='yes' id='1e85f46d' />
<qualified-type-def type-id='d2141ee9' const='yes' id='298f624e' />
<qualified-type-def type-id='b96825af' const='yes' id='2b61797f' />
<qualified-type-def type-id='0a510f20' const='yes' id='2fd17e50' />
<qualified-type-def type-id='2215cfc1' const='yes' id='3405db76' />
<qualified-type-def type-id='431db806' const='yes' id='3405db77' />
<qualified-type-def type-id='74ac4c15' const='yes' id='42ecf2c5' />
<qualified-type-def type-id='ab15aa45' const='yes' id='451f153a' />
<qualified-type-def type-id='255207bf' const='yes' id='49bb678f' />
<qualified-type-def type-id='07025727' const='yes' id='4b87211e' />
<qualified-type-def type-id='e09078b4' const='yes' id='50d51204' />
<qualified-type-def type-id='0cc58a7b' const='yes' id='5183d68b' />
<qualified-type-def type-id='cc87e788' const='yes' id='51fb01b8' />
<qualified-type-def type-id='054f6baa' const='yes' id='5600fe3a' />
<qualified-type-def type-id='baa7f3a1' const='yes' id='5637d6b1' />
<qualified-type-def type-id='d7d0362b' const='yes' id='62ee9e9b' />
<qualified-type-def type-id='c61168da' const='yes' id='6bd1e22a' />
<qualified-type-def type-id='2fb54ab2' const='yes' id='7a2507c2' />
<qualified-type-def type-id='d5bacfee' const='yes' id='7a28997e' />
<qualified-type-def type-id='971ba0d3' const='yes' id='7ee5ca83' />
<qualified-type-def type-id='39aa7f77' const='yes' id='82229887' />
<qualified-type-def type-id='e2bc454e' const='yes' id='8f70181e' />
<qualified-type-def type-id='58c02710' const='yes' id='95c3d640' />
<qualified-type-def type-id='a84c031d' const='yes' id='9b45d938' />
<qualified-type-def type-id='e36cbb54' const='yes' id='a1cc52a4' />
<qualified-type-def type-id='23736f06' const='yes' id='b11364d6' />
<qualified-type-def type-id='030cba00' const='yes' id='b73dcdb0' />
<qualified-type-def type-id='8f92235e' const='yes' id='b9930aae' />
<qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9' />
<qualified-type-def type-id='f949ee20' const='yes' id='bb03b930' />
<qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d' />
<qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491' />
<qualified-type-def type-id='e27c0d5d' const='yes' id='d7a6eced' />
<qualified-type-def type-id='2fff4488' const='yes' id='d90c7c98' />
<qualified-type-def type-id='d895c73a' const='yes' id='da120a8a' />
<qualified-type-def type-id='19222228' const='yes' id='e0cc9238' />
<qualified-type-def type-id='4da15af1' const='yes' id='e6572581' />
<qualified-type-def type-id='b16eb27b' const='yes' id='e9f9746b' />
<qualified-type-def type-id='9da381c4' const='yes' id='f07b7694' />
<qualified-type-def type-id='05271a6f' const='yes' id='f3cb2f9f' />
<qualified-type-def type-id='42c6bd45' const='yes' id='f8af903a' />
<type-decl name='bool' size-in-bits='8' id='c894953d' />
<type-decl name='char' size-in-bits='8' id='a84c031d' />
<type-decl name='double' size-in-bits='64' id='a0eb0f08' />
<type-decl name='int' size-in-bits='32' id='95e97e5e' />
<type-decl name='long int' size-in-bits='64' id='95e97e5f' />
<type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee' />
<type-decl name='unsigned char' size-in-bits='8' id='002ac4a6' />
<type-decl name='unsigned int' size-in-bits='32' id='f0981eed' />
<type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb' />
<type-decl name='void' id='48b5725f' />
<typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65' />
<typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2' />
<typedef-decl name='__uint32_t' type-id='f0981eed' id='62f1140c' />
<typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f' />
<typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389' />
<typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b' />
<typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4' />
<typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce' />
<typedef-decl name='tamis_allocator' type-id='49ca630b' id='e36cbb54' />
<typedef-decl name='tamis_argument' type-id='bbc2d2cd' id='19222228' />
<typedef-decl name='tamis_batches_options' type-id='5c1517af' id='e09078b4' />
<typedef-decl name='tamis_binding' type-id='38e6a72f' id='25c41f44' />
<typedef-decl name='tamis_bloom' type-id='a728e1c5' id='054f6baa' />
<typedef-decl name='tamis_builder' type-id='9b58307d' id='d895c73a' />
<typedef-decl name='tamis_call' type-id='89c1c756' id='be0ea2bb' />
<typedef-decl name='tamis_catalog' type-id='2215cfc1' id='431db806' />
<typedef-decl name='tamis_column' type-id='497206a0' id='4da15af1' />
<typedef-decl name='tamis_comparison' type-id='169ba8d6' id='801dd11a' />
<typedef-decl name='tamis_convert_options' type-id='9768f594' id='05271a6f' />
<typedef-decl name='tamis_element' type-id='aff89e99' id='289b33dd' />
<typedef-decl name='tamis_error' type-id='8574d1d4' id='971ba0d3' />
<typedef-decl name='tamis_expr' type-id='11593235' id='f949ee20' />
<typedef-decl name='tamis_filter' type-id='42f33eac' id='2fd141b5' />
<typedef-decl name='tamis_filter_options' type-id='37fd91d1' id='58c02710' />
<typedef-decl name='tamis_float_order' type-id='04b98c1c' id='6b0b37d8' />
<typedef-decl name='tamis_form' type-id='20bc6cdd' id='7bf2eab9' />
<typedef-decl name='tamis_fragment_info' type-id='c0234e53' id='030cba00' />
<typedef-decl name='tamis_function' type-id='e4642dc6' id='d7d0362b' />
<typedef-decl name='tamis_isa' type-id='79c2f45e' id='3424ed8a' />
<typedef-decl name='tamis_kernels' type-id='4a34d0c8' id='4cd84543' />
<typedef-decl name='tamis_layout' type-id='41b9f7cd' id='96104681' />
<typedef-decl name='tamis_logic' type-id='8374207b' id='ab06aecf' />
<typedef-decl name='tamis_match' type-id='9504f1d0' id='5d5afd0c' />
<typedef-decl name='tamis_matrix' type-id='b6d0d47f' id='a04def3e' />
<typedef-decl name='tamis_number' type-id='be7bcdd6' id='9e8daeaa' />
<typedef-decl name='tamis_op' type-id='de2bdd48' id='c0910c94' />
<typedef-decl name='tamis_parameter' type-id='50014365' id='2fb54ab2' />
<typedef-decl name='tamis_predicate' type-id='6bf6053f' id='cc87e788' />
<typedef-decl name='tamis_pushdown' type-id='7b9c0c4a' id='b16eb27b' />
<typedef-decl name='tamis_pushdown_part' type-id='7e3ccb95' id='51c6da29' />
<typedef-decl name='tamis_pushdown_scope' type-id='21934364' id='0ab28688' />
<typedef-decl name='tamis_read_request' type-id='7d9a6fa0' id='baa7f3a1' />
<typedef-decl name='tamis_reason' type-id='097adce3' id='343fde2f' />
<typedef-decl name='tamis_row_range' type-id='ced8cd28' id='39aa7f77' />
<typedef-decl name='tamis_rows' type-id='68bffe17' id='23736f06' />
<typedef-decl name='tamis_scan' type-id='5f45f8d7' id='c61168da' />
<typedef-decl name='tamis_scan_options' type-id='608d68a6' id='0cc58a7b' />
<typedef-decl name='tamis_scan_stats' type-id='34a6f51b' id='59d57632' />
<typedef-decl name='tamis_selection' type-id='24966f84' id='255207bf' />
<typedef-decl name='tamis_session' type-id='48f65856' id='74ac4c15' />
<typedef-decl name='tamis_set' type-id='6289c2a2' id='8c40d5b9' />
<typedef-decl name='tamis_source' type-id='786798ef' id='d5bacfee' />
<typedef-decl name='tamis_source_callbacks' type-id='334a7668' id='f6f4d29d' />
<typedef-decl name='tamis_split' type-id='0874a912' id='aa20fbf1' />
<typedef-decl name='tamis_statistics' type-id='5ac579b5' id='0a510f20' />
<typedef-decl name='tamis_string' type-id='a019d66b' id='e2bc454e' />
<typedef-decl name='tamis_threshold' type-id='b2be403d' id='209473c6' />
<typedef-decl name='tamis_time_unit' type-id='0d1803d1' id='49ceb4c5' />
<typedef-decl name='tamis_time_zone_period' type-id='076bb676' id='e0368a07' />
<typedef-decl name='tamis_value_type' type-id='96491101' id='005e281d' />
<typedef-decl name='tamis_vector_options' type-id='deb58d5c' id='eede2385' />
<typedef-decl name='tamis_vector_target' type-id='90eb8fb4' id='bf471ca8' />
<typedef-decl name='tamis_verdict' type-id='99881890' id='9427ebac' />
<typedef-decl name='tamis_zonemap' type-id='8755b8f2' id='e27c0d5d' />
<typedef-decl name='tamis_zonemap_options' type-id='75192aa3' id='2fff4488' />
<typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e' />
<typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d' />
<typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af' />
</abi-instr>
</abi-corpus>
