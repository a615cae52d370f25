<abi-corpus version='2.1' soname='libtamis-formats.so.0'>
<elf-function-symbols>
<elf-symbol name='tamis_dataset_cache_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_dataset_cache_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_estimate' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_extract_split' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_from_json' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_narrow' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_plan' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_scan' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_source_schema' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_source_version' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_splits' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_to_json' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_descriptor_warning' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_fallback_reason' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_file_list_add' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_from_snapshot' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_is_stale' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_open' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_open_fd' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_source_version' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_standard_catalog' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_storage_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_storage_new' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_store_begin' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_store_build' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_store_change_free' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_store_commit' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_store_commit_segments' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_store_drop' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_store_list' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_store_load' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_store_write_segment' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_write' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
<elf-symbol name='tamis_write_fd' version='tamis_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
</elf-function-symbols>
<abi-instr address-size='64' path='tamis.h' language='LANG_C11'>
<array-type-def dimensions='1' type-id='005e281d' size-in-bits='256' alignment-in-bits='32' id='ae20620e'>
<subrange length='8' type-id='f0981eeb' id='56e0c0b1' />
</array-type-def>
<array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8192' id='b54ce520'>
<subrange length='1024' type-id='f0981eeb' id='c60446f8' />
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
<class-decl name='tamis_builder' is-struct='yes' visibility='default' is-declaration-only='yes' id='9b58307d' />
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
<var-decl name='next' type-id='413851d5' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_dataset_cache' is-struct='yes' visibility='default' id='7d3f374b' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_descriptor' is-struct='yes' visibility='default' id='ab686837' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_error' size-in-bits='8192' is-struct='yes' visibility='default' id='8574d1d4'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='message' type-id='b54ce520' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_estimate' size-in-bits='128' is-struct='yes' visibility='default' id='708800bc'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='rows' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='bytes' type-id='9da381c4' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_expr' is-struct='yes' visibility='default' is-declaration-only='yes' id='11593235' />
<class-decl name='tamis_field_name' size-in-bits='128' is-struct='yes' visibility='default' id='73098af0'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='id' type-id='3ff5601b' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='name' type-id='80f4b756' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_file_field' size-in-bits='576' is-struct='yes' visibility='default' id='191dfb5b'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='id' type-id='3ff5601b' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='constant' type-id='c072a6b4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='min' type-id='c072a6b4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='max' type-id='c072a6b4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='has_no_nulls' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='456'>
<var-decl name='has_no_nans' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='464'>
<var-decl name='has_only_nulls' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='480'>
<var-decl name='bucket' type-id='8f92235e' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='n_buckets' type-id='8f92235e' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_file_info' size-in-bits='320' is-struct='yes' visibility='default' id='f7ce5969'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='is_folder' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='bytes' type-id='9c313c2d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='tag' type-id='9c313c2d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='modified' type-id='9da381c4' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_file_list' is-struct='yes' visibility='default' id='a3954c7d' is-declaration-only='yes'>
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
<class-decl name='tamis_narrow_options' size-in-bits='448' is-struct='yes' visibility='default' id='bc7591b0'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='where' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='schema_json' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='has_limit' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='limit' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='split_bytes' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='parallelism' type-id='9da381c4' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_open_options' size-in-bits='576' is-struct='yes' visibility='default' id='6f11f2bb'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='max_buffer_size' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='index_folder' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='version' type-id='9c313c2d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='tag' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='memory_map' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='328'>
<var-decl name='spark_times' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='more_paths' type-id='13956559' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='n_more_paths' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='storage' type-id='9b23e02f' visibility='default' />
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
<class-decl name='tamis_run_options' size-in-bits='704' is-struct='yes' visibility='default' id='0b44687a'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='has_split' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='split' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='max_buffer_size' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='threads' type-id='95e97e5f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='288'>
<var-decl name='isa' type-id='3424ed8a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='allocator' type-id='42a5f58a' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='interrupted' type-id='0bec2760' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='context' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='cache' type-id='7e900f4b' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='576'>
<var-decl name='memory_map' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='584'>
<var-decl name='full_batches' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='592'>
<var-decl name='skip_value_check' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='640'>
<var-decl name='storage' type-id='9b23e02f' visibility='default' />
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
<var-decl name='threads' type-id='95e97e5f' visibility='default' />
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
<var-decl name='catalog' type-id='413851d4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='parameters' type-id='304b7238' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='n_parameters' type-id='b59d7dce' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_snapshot' size-in-bits='640' is-struct='yes' visibility='default' id='c6e31d7e'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='schema' type-id='d0b7e36c' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='files' type-id='049b5f20' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='n_files' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='names' type-id='bbf8ec45' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='n_names' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='version' type-id='9c313c2d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='mark_deleted' type-id='a5859d71' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='state' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='576'>
<var-decl name='close' type-id='b7f9d8e6' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_snapshot_file' size-in-bits='320' is-struct='yes' visibility='default' id='60cd972d'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='path' type-id='80f4b756' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='rows' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='has_deletions' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='fields' type-id='18315b80' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='n_fields' type-id='b59d7dce' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_source' is-struct='yes' visibility='default' id='786798ef' is-declaration-only='yes'>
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
<class-decl name='tamis_storage' is-struct='yes' visibility='default' id='1fc4bb57' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_storage_callbacks' size-in-bits='576' is-struct='yes' visibility='default' id='1c57a1f0'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='stat' type-id='953c97e3' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='list' type-id='dff0a1a7' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='read' type-id='e7037b10' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='interrupted' type-id='0bec2760' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='close' type-id='b7f9d8e6' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='read_checks_version' type-id='c894953d' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='416'>
<var-decl name='max_calls' type-id='95e97e5f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='max_bytes' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='timeout_ms' type-id='9da381c4' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_store_change' is-struct='yes' visibility='default' id='8ec3f4d4' is-declaration-only='yes'>
      </class-decl>
<class-decl name='tamis_store_report' size-in-bits='320' is-struct='yes' visibility='default' id='1bc1dcc6'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='fragments' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='fragments_reused' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='rows_read' type-id='9da381c4' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='bytes' type-id='9da381c4' visibility='default' />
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
<class-decl name='tamis_value_bytes' size-in-bits='128' is-struct='yes' visibility='default' id='f8ce54ef'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='data' type-id='eaa32e2f' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
</class-decl>
<class-decl name='tamis_write_options' size-in-bits='128' is-struct='yes' visibility='default' id='88acd968'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce' visibility='default' />
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='format' type-id='2ea0eb94' visibility='default' />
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
<var-decl name='threads' type-id='95e97e5f' visibility='default' />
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
<enum-decl name='tamis_isa' id='79c2f45e'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_ISA_BEST' value='0' />
<enumerator name='TAMIS_ISA_SCALAR' value='1' />
<enumerator name='TAMIS_ISA_PORTABLE' value='2' />
<enumerator name='TAMIS_ISA_NEON' value='3' />
<enumerator name='TAMIS_ISA_AVX2' value='4' />
<enumerator name='TAMIS_ISA_AVX512' value='5' />
</enum-decl>
<enum-decl name='tamis_output_format' id='8c9f3008'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_OUTPUT_IPC_FILE' value='0' />
<enumerator name='TAMIS_OUTPUT_IPC_STREAM' value='1' />
<enumerator name='TAMIS_OUTPUT_JSONL' value='2' />
<enumerator name='TAMIS_OUTPUT_TABLE' value='3' />
</enum-decl>
<enum-decl name='tamis_store_layout' id='b1f63be7'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_STORE_CONSOLIDATED' value='0' />
<enumerator name='TAMIS_STORE_SEGMENTS' value='1' />
</enum-decl>
<enum-decl name='tamis_value_type' id='96491101'>
<underlying-type type-id='9cac1fee' />
<enumerator name='TAMIS_VALUE_BOOL' value='0' />
<enumerator name='TAMIS_VALUE_INTEGER' value='1' />
<enumerator name='TAMIS_VALUE_FLOAT' value='2' />
<enumerator name='TAMIS_VALUE_STRING' value='3' />
</enum-decl>
<function-decl name='tamis_dataset_cache_free' mangled-name='tamis_dataset_cache_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_dataset_cache_free@@tamis_0'>
<parameter type-id='7e900f4b' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_dataset_cache_new' mangled-name='tamis_dataset_cache_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_dataset_cache_new@@tamis_0'>
<parameter type-id='b59d7dce' />
<parameter type-id='9dc835b3' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_descriptor_estimate' mangled-name='tamis_descriptor_estimate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_estimate@@tamis_0'>
<parameter type-id='d65cbc30' />
<return type-id='eecc02a9' />
</function-decl>
<function-decl name='tamis_descriptor_extract_split' mangled-name='tamis_descriptor_extract_split' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_extract_split@@tamis_0'>
<parameter type-id='d65cbc30' />
<parameter type-id='9da381c4' />
<parameter type-id='38deafdf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_descriptor_free' mangled-name='tamis_descriptor_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_free@@tamis_0'>
<parameter type-id='ec6fb82f' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_descriptor_from_json' mangled-name='tamis_descriptor_from_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_from_json@@tamis_0'>
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<parameter type-id='38deafdf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_descriptor_narrow' mangled-name='tamis_descriptor_narrow' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_narrow@@tamis_0'>
<parameter type-id='d65cbc30' />
<parameter type-id='2c470701' />
<parameter type-id='9880c651' />
<parameter type-id='38deafdf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_descriptor_plan' mangled-name='tamis_descriptor_plan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_plan@@tamis_0'>
<parameter type-id='80f4b756' />
<parameter type-id='f1ec15b4' />
<parameter type-id='f38adf73' />
<parameter type-id='38deafdf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_descriptor_scan' mangled-name='tamis_descriptor_scan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_scan@@tamis_0'>
<parameter type-id='d65cbc30' />
<parameter type-id='9880c651' />
<parameter type-id='e6770d0f' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_descriptor_source_schema' mangled-name='tamis_descriptor_source_schema' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_source_schema@@tamis_0'>
<parameter type-id='d65cbc30' />
<parameter type-id='9880c651' />
<parameter type-id='9f930c51' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_descriptor_source_version' mangled-name='tamis_descriptor_source_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_source_version@@tamis_0'>
<parameter type-id='d65cbc30' />
<return type-id='9c313c2d' />
</function-decl>
<function-decl name='tamis_descriptor_splits' mangled-name='tamis_descriptor_splits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_splits@@tamis_0'>
<parameter type-id='d65cbc30' />
<parameter type-id='78c01427' />
<return type-id='ad5b0ad1' />
</function-decl>
<function-decl name='tamis_descriptor_to_json' mangled-name='tamis_descriptor_to_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_to_json@@tamis_0'>
<parameter type-id='d65cbc30' />
<parameter type-id='9b23c9ad' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_descriptor_warning' mangled-name='tamis_descriptor_warning' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_descriptor_warning@@tamis_0'>
<parameter type-id='d65cbc30' />
<parameter type-id='b59d7dce' />
<return type-id='80f4b756' />
</function-decl>
<function-decl name='tamis_fallback_reason' mangled-name='tamis_fallback_reason' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_fallback_reason@@tamis_0'>
<parameter type-id='95e97e5f' />
<parameter type-id='6cbe080b' />
<return type-id='80f4b756' />
</function-decl>
<function-decl name='tamis_file_list_add' mangled-name='tamis_file_list_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_file_list_add@@tamis_0'>
<parameter type-id='c2dd67dd' />
<parameter type-id='80f4b756' />
<parameter type-id='8e24eebc' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_source_from_snapshot' mangled-name='tamis_source_from_snapshot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_from_snapshot@@tamis_0'>
<parameter type-id='dc1ea253' />
<parameter type-id='f1ec15b4' />
<parameter type-id='7b00f407' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_source_is_stale' mangled-name='tamis_source_is_stale' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_is_stale@@tamis_0'>
<parameter type-id='e1a99c17' />
<parameter type-id='505bed1a' />
<parameter type-id='b59d7dce' />
<return type-id='c894953d' />
</function-decl>
<function-decl name='tamis_source_open' mangled-name='tamis_source_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_open@@tamis_0'>
<parameter type-id='80f4b756' />
<parameter type-id='f1ec15b4' />
<parameter type-id='7b00f407' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_source_open_fd' mangled-name='tamis_source_open_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_open_fd@@tamis_0'>
<parameter type-id='95e97e5f' />
<parameter type-id='80f4b756' />
<parameter type-id='f1ec15b4' />
<parameter type-id='7b00f407' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_source_version' mangled-name='tamis_source_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_source_version@@tamis_0'>
<parameter type-id='a1e95f3c' />
<return type-id='9c313c2d' />
</function-decl>
<function-decl name='tamis_standard_catalog' mangled-name='tamis_standard_catalog' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_standard_catalog@@tamis_0'>
<return type-id='413851d4' />
</function-decl>
<function-decl name='tamis_storage_free' mangled-name='tamis_storage_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_storage_free@@tamis_0'>
<parameter type-id='9b23e02f' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_storage_new' mangled-name='tamis_storage_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_storage_new@@tamis_0'>
<parameter type-id='9a98342f' />
<parameter type-id='eaa32e2f' />
<parameter type-id='3e79a7df' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_store_begin' mangled-name='tamis_store_begin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_store_begin@@tamis_0'>
<parameter type-id='e1a99c17' />
<parameter type-id='80f4b756' />
<parameter type-id='9be14738' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_store_build' mangled-name='tamis_store_build' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_store_build@@tamis_0'>
<parameter type-id='e1a99c17' />
<parameter type-id='80f4b756' />
<parameter type-id='13956559' />
<parameter type-id='b59d7dce' />
<parameter type-id='c8653b7b' />
<parameter type-id='60a84c36' />
<parameter type-id='a13efefc' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_store_change_free' mangled-name='tamis_store_change_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_store_change_free@@tamis_0'>
<parameter type-id='3670fec2' />
<return type-id='48b5725f' />
</function-decl>
<function-decl name='tamis_store_commit' mangled-name='tamis_store_commit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_store_commit@@tamis_0'>
<parameter type-id='3670fec2' />
<parameter type-id='8c5fc930' />
<parameter type-id='b59d7dce' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_store_commit_segments' mangled-name='tamis_store_commit_segments' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_store_commit_segments@@tamis_0'>
<parameter type-id='3670fec2' />
<parameter type-id='13956559' />
<parameter type-id='b59d7dce' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_store_drop' mangled-name='tamis_store_drop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_store_drop@@tamis_0'>
<parameter type-id='a1e95f3c' />
<parameter type-id='80f4b756' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_store_list' mangled-name='tamis_store_list' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_store_list@@tamis_0'>
<parameter type-id='a1e95f3c' />
<parameter type-id='a2c1fcbf' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_store_load' mangled-name='tamis_store_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_store_load@@tamis_0'>
<parameter type-id='a1e95f3c' />
<parameter type-id='80f4b756' />
<parameter type-id='93823d7e' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_store_write_segment' mangled-name='tamis_store_write_segment' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_store_write_segment@@tamis_0'>
<parameter type-id='a1e95f3c' />
<parameter type-id='42c6bd45' />
<parameter type-id='26a90f95' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_write' mangled-name='tamis_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_write@@tamis_0'>
<parameter type-id='a2c1fcbf' />
<parameter type-id='80f4b756' />
<parameter type-id='fe538327' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-decl name='tamis_write_fd' mangled-name='tamis_write_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tamis_write_fd@@tamis_0'>
<parameter type-id='a2c1fcbf' />
<parameter type-id='95e97e5f' />
<parameter type-id='80f4b756' />
<parameter type-id='fe538327' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-decl>
<function-type size-in-bits='64' id='20f14b8f'>
<parameter type-id='eaa32e2f' />
<parameter type-id='80f4b756' />
<parameter type-id='821d1d71' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-type>
<function-type size-in-bits='64' id='2867d9f1'>
<parameter type-id='80f4b756' />
<parameter type-id='63e171df' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-type>
<function-type size-in-bits='64' id='3b757b4a'>
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<return type-id='eaa32e2f' />
</function-type>
<function-type size-in-bits='64' id='588ca2ca'>
<parameter type-id='eaa32e2f' />
<parameter type-id='9da381c4' />
<return type-id='e0368a07' />
</function-type>
<function-type size-in-bits='64' id='6148dacf'>
<parameter type-id='eaa32e2f' />
<parameter type-id='9da381c4' />
<parameter type-id='9da381c4' />
<parameter type-id='9da381c4' />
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
<function-type size-in-bits='64' id='7e5bb153'>
<parameter type-id='eaa32e2f' />
<parameter type-id='80f4b756' />
<parameter type-id='c894953d' />
<parameter type-id='c2dd67dd' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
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
<return type-id='95e97e5f' />
</function-type>
<function-type size-in-bits='64' id='db56b3c1'>
<parameter type-id='a2c1fcbf' />
<parameter type-id='9f930c51' />
<return type-id='95e97e5f' />
</function-type>
<function-type size-in-bits='64' id='e072790e'>
<parameter type-id='eaa32e2f' />
<parameter type-id='80f4b756' />
<parameter type-id='8e24eebc' />
<parameter type-id='9c313c2d' />
<parameter type-id='78c01427' />
<parameter type-id='eaa32e2f' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-type>
<function-type size-in-bits='64' id='e528c715'>
<parameter type-id='eaa32e2f' />
<parameter type-id='b59d7dce' />
<parameter type-id='5d6479ae' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-type>
<function-type size-in-bits='64' id='f0507fe9'>
<parameter type-id='eaa32e2f' />
<parameter type-id='30ad72dd' />
<parameter type-id='64cfc682' />
<return type-id='95e97e5f' />
</function-type>
<function-type size-in-bits='64' id='f1320f05'>
<parameter type-id='a2c1fcbf' />
<parameter type-id='18988cbf' />
<return type-id='95e97e5f' />
</function-type>
<function-type size-in-bits='64' id='f9c31da4'>
<parameter type-id='a2c1fcbf' />
<return type-id='48b5725f' />
</function-type>
<pointer-type-def type-id='8f70181e' size-in-bits='64' id='017619dc' />
<pointer-type-def type-id='a6d7184a' size-in-bits='64' id='049b5f20' />
<pointer-type-def type-id='3b757b4a' size-in-bits='64' id='0bc7c9b4' />
<pointer-type-def type-id='9b3b543e' size-in-bits='64' id='0bec2760' />
<pointer-type-def type-id='db56b3c1' size-in-bits='64' id='1243294d' />
<pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559' />
<pointer-type-def type-id='043066aa' size-in-bits='64' id='18315b80' />
<pointer-type-def type-id='70f30c37' size-in-bits='64' id='18988cbf' />
<pointer-type-def type-id='931788b7' size-in-bits='64' id='1a42cfbb' />
<pointer-type-def type-id='65c9a2a8' size-in-bits='64' id='1f6ac5aa' />
<pointer-type-def type-id='a42e62b4' size-in-bits='64' id='25c39576' />
<pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95' />
<pointer-type-def type-id='267981b1' size-in-bits='64' id='2c470701' />
<pointer-type-def type-id='7a2507c2' size-in-bits='64' id='304b7238' />
<pointer-type-def type-id='89c1c756' size-in-bits='64' id='30ad72dc' />
<pointer-type-def type-id='be0ea2bb' size-in-bits='64' id='30ad72dd' />
<pointer-type-def type-id='a800aaa1' size-in-bits='64' id='3670fec2' />
<pointer-type-def type-id='ec6fb82f' size-in-bits='64' id='38deafdf' />
<pointer-type-def type-id='c61168da' size-in-bits='64' id='39b0e43f' />
<pointer-type-def type-id='9b23e02f' size-in-bits='64' id='3e79a7df' />
<pointer-type-def type-id='3405db77' size-in-bits='64' id='413851d4' />
<pointer-type-def type-id='3405db76' size-in-bits='64' id='413851d5' />
<pointer-type-def type-id='a1cc52a4' size-in-bits='64' id='42a5f58a' />
<pointer-type-def type-id='d7a6eced' size-in-bits='64' id='42c6bd45' />
<pointer-type-def type-id='42ecf2c5' size-in-bits='64' id='4a026e3d' />
<pointer-type-def type-id='18988cbf' size-in-bits='64' id='4d254e8f' />
<pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a' />
<pointer-type-def type-id='f1320f05' size-in-bits='64' id='5d1cc2e1' />
<pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae' />
<pointer-type-def type-id='d90c7c98' size-in-bits='64' id='60a84c36' />
<pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df' />
<pointer-type-def type-id='971ba0d3' size-in-bits='64' id='64cfc682' />
<pointer-type-def type-id='e2bc454e' size-in-bits='64' id='68ee919b' />
<pointer-type-def type-id='25c41f44' size-in-bits='64' id='69dd7437' />
<pointer-type-def type-id='f0507fe9' size-in-bits='64' id='6b9f58d5' />
<pointer-type-def type-id='7ee5ca83' size-in-bits='64' id='6cbe080b' />
<pointer-type-def type-id='62ee9e9b' size-in-bits='64' id='6ea3d0a3' />
<pointer-type-def type-id='c3b7ba7d' size-in-bits='64' id='713a56f5' />
<pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286' />
<pointer-type-def type-id='588ca2ca' size-in-bits='64' id='75628ae4' />
<pointer-type-def type-id='e27c0d5d' size-in-bits='64' id='76f8b360' />
<pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427' />
<pointer-type-def type-id='7b92833e' size-in-bits='64' id='7a5936e0' />
<pointer-type-def type-id='e1a99c17' size-in-bits='64' id='7b00f407' />
<pointer-type-def type-id='13b03b28' size-in-bits='64' id='7e900f4b' />
<pointer-type-def type-id='bb03b930' size-in-bits='64' id='80dc63ee' />
<pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756' />
<pointer-type-def type-id='ff1c094e' size-in-bits='64' id='821d1d71' />
<pointer-type-def type-id='2867d9f1' size-in-bits='64' id='82404d45' />
<pointer-type-def type-id='82229887' size-in-bits='64' id='89765857' />
<pointer-type-def type-id='f8af903a' size-in-bits='64' id='8c5fc930' />
<pointer-type-def type-id='46567bfe' size-in-bits='64' id='8e24eebc' />
<pointer-type-def type-id='76f8b360' size-in-bits='64' id='93823d7e' />
<pointer-type-def type-id='20f14b8f' size-in-bits='64' id='953c97e3' />
<pointer-type-def type-id='29019721' size-in-bits='64' id='9880c651' />
<pointer-type-def type-id='8fa8145f' size-in-bits='64' id='9a98342f' />
<pointer-type-def type-id='26a90f95' size-in-bits='64' id='9b23c9ad' />
<pointer-type-def type-id='b62ce158' size-in-bits='64' id='9b23e02f' />
<pointer-type-def type-id='3670fec2' size-in-bits='64' id='9be14738' />
<pointer-type-def type-id='7e900f4b' size-in-bits='64' id='9dc835b3' />
<pointer-type-def type-id='d2141ee9' size-in-bits='64' id='9f930c51' />
<pointer-type-def type-id='060f13ef' size-in-bits='64' id='a13efefc' />
<pointer-type-def type-id='7a28997e' size-in-bits='64' id='a1e95f3c' />
<pointer-type-def type-id='07025727' size-in-bits='64' id='a2c1fcbf' />
<pointer-type-def type-id='e528c715' size-in-bits='64' id='a5859d71' />
<pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261' />
<pointer-type-def type-id='015b10a1' size-in-bits='64' id='ad5b0ad1' />
<pointer-type-def type-id='9f930c51' size-in-bits='64' id='af7ca5a1' />
<pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6' />
<pointer-type-def type-id='318561ed' size-in-bits='64' id='bbf8ec45' />
<pointer-type-def type-id='d4a32ff2' size-in-bits='64' id='bed852b4' />
<pointer-type-def type-id='60371cda' size-in-bits='64' id='c2dd67dd' />
<pointer-type-def type-id='c3391309' size-in-bits='64' id='cb2463f5' />
<pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf' />
<pointer-type-def type-id='298f624e' size-in-bits='64' id='d0b7e36c' />
<pointer-type-def type-id='0962b13a' size-in-bits='64' id='d65cbc30' />
<pointer-type-def type-id='833e546b' size-in-bits='64' id='dc1ea253' />
<pointer-type-def type-id='7e5bb153' size-in-bits='64' id='dff0a1a7' />
<pointer-type-def type-id='d5bacfee' size-in-bits='64' id='e1a99c17' />
<pointer-type-def type-id='39b0e43f' size-in-bits='64' id='e6770d0f' />
<pointer-type-def type-id='e072790e' size-in-bits='64' id='e7037b10' />
<pointer-type-def type-id='6148dacf' size-in-bits='64' id='ea4c9373' />
<pointer-type-def type-id='da120a8a' size-in-bits='64' id='ea66b9e0' />
<pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f' />
<pointer-type-def type-id='cdde9fea' size-in-bits='64' id='ec6fb82f' />
<pointer-type-def type-id='ad64f3d6' size-in-bits='64' id='f1ec15b4' />
<pointer-type-def type-id='5183d68b' size-in-bits='64' id='f38adf73' />
<pointer-type-def type-id='e0cc9238' size-in-bits='64' id='f409f256' />
<pointer-type-def type-id='f9c31da4' size-in-bits='64' id='f42bb16e' />
<pointer-type-def type-id='2a2ac4b7' size-in-bits='64' id='fe538327' />
<qualified-type-def type-id='aa20fbf1' const='yes' id='015b10a1' />
<qualified-type-def type-id='4e25011a' const='yes' id='043066aa' />
<qualified-type-def type-id='cdde9fea' const='yes' id='0962b13a' />
<qualified-type-def type-id='a302ace1' const='yes' id='267981b1' />
<qualified-type-def type-id='25b85411' const='yes' id='29019721' />
<qualified-type-def type-id='d2141ee9' const='yes' id='298f624e' />
<qualified-type-def type-id='9b23e607' const='yes' id='2a2ac4b7' />
<qualified-type-def type-id='0b9d8a5d' const='yes' id='318561ed' />
<qualified-type-def type-id='2215cfc1' const='yes' id='3405db76' />
<qualified-type-def type-id='431db806' const='yes' id='3405db77' />
<qualified-type-def type-id='74ac4c15' const='yes' id='42ecf2c5' />
<qualified-type-def type-id='ff1c094e' const='yes' id='46567bfe' />
<qualified-type-def type-id='0cc58a7b' const='yes' id='5183d68b' />
<qualified-type-def type-id='d7d0362b' const='yes' id='62ee9e9b' />
<qualified-type-def type-id='2fb54ab2' const='yes' id='7a2507c2' />
<qualified-type-def type-id='d5bacfee' const='yes' id='7a28997e' />
<qualified-type-def type-id='971ba0d3' const='yes' id='7ee5ca83' />
<qualified-type-def type-id='39aa7f77' const='yes' id='82229887' />
<qualified-type-def type-id='e2b536fb' const='yes' id='833e546b' />
<qualified-type-def type-id='e2bc454e' const='yes' id='8f70181e' />
<qualified-type-def type-id='6a8ae26f' const='yes' id='8fa8145f' />
<qualified-type-def type-id='a84c031d' const='yes' id='9b45d938' />
<qualified-type-def type-id='e36cbb54' const='yes' id='a1cc52a4' />
<qualified-type-def type-id='40e32e5a' const='yes' id='a6d7184a' />
<qualified-type-def type-id='c486d406' const='yes' id='ad64f3d6' />
<qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9' />
<qualified-type-def type-id='f949ee20' const='yes' id='bb03b930' />
<qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d' />
<qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491' />
<qualified-type-def type-id='e27c0d5d' const='yes' id='d7a6eced' />
<qualified-type-def type-id='2fff4488' const='yes' id='d90c7c98' />
<qualified-type-def type-id='d895c73a' const='yes' id='da120a8a' />
<qualified-type-def type-id='19222228' const='yes' id='e0cc9238' />
<qualified-type-def type-id='9da381c4' const='yes' id='f07b7694' />
<qualified-type-def type-id='42c6bd45' const='yes' id='f8af903a' />
<type-decl name='bool' size-in-bits='8' id='c894953d' />
<type-decl name='char' size-in-bits='8' id='a84c031d' />
<type-decl name='double' size-in-bits='64' id='a0eb0f08' />
<type-decl name='int' size-in-bits='32' id='95e97e5f' />
<type-decl name='long int' size-in-bits='64' id='95e97e60' />
<type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee' />
<type-decl name='unsigned int' size-in-bits='32' id='f0981eec' />
<type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb' />
<type-decl name='void' id='48b5725f' />
<typedef-decl name='__int32_t' type-id='95e97e5f' id='33f57a65' />
<typedef-decl name='__int64_t' type-id='95e97e60' id='0c9942d2' />
<typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c' />
<typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f' />
<typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b' />
<typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4' />
<typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce' />
<typedef-decl name='tamis_allocator' type-id='49ca630b' id='e36cbb54' />
<typedef-decl name='tamis_argument' type-id='bbc2d2cd' id='19222228' />
<typedef-decl name='tamis_binding' type-id='38e6a72f' id='25c41f44' />
<typedef-decl name='tamis_builder' type-id='9b58307d' id='d895c73a' />
<typedef-decl name='tamis_call' type-id='89c1c756' id='be0ea2bb' />
<typedef-decl name='tamis_catalog' type-id='2215cfc1' id='431db806' />
<typedef-decl name='tamis_dataset_cache' type-id='7d3f374b' id='13b03b28' />
<typedef-decl name='tamis_descriptor' type-id='ab686837' id='cdde9fea' />
<typedef-decl name='tamis_element' type-id='aff89e99' id='289b33dd' />
<typedef-decl name='tamis_error' type-id='8574d1d4' id='971ba0d3' />
<typedef-decl name='tamis_estimate' type-id='708800bc' id='eecc02a9' />
<typedef-decl name='tamis_expr' type-id='11593235' id='f949ee20' />
<typedef-decl name='tamis_field_name' type-id='73098af0' id='0b9d8a5d' />
<typedef-decl name='tamis_file_field' type-id='191dfb5b' id='4e25011a' />
<typedef-decl name='tamis_file_info' type-id='f7ce5969' id='ff1c094e' />
<typedef-decl name='tamis_file_list' type-id='a3954c7d' id='60371cda' />
<typedef-decl name='tamis_float_order' type-id='04b98c1c' id='6b0b37d8' />
<typedef-decl name='tamis_function' type-id='e4642dc6' id='d7d0362b' />
<typedef-decl name='tamis_isa' type-id='79c2f45e' id='3424ed8a' />
<typedef-decl name='tamis_narrow_options' type-id='bc7591b0' id='a302ace1' />
<typedef-decl name='tamis_open_options' type-id='6f11f2bb' id='c486d406' />
<typedef-decl name='tamis_output_format' type-id='8c9f3008' id='2ea0eb94' />
<typedef-decl name='tamis_parameter' type-id='50014365' id='2fb54ab2' />
<typedef-decl name='tamis_row_range' type-id='ced8cd28' id='39aa7f77' />
<typedef-decl name='tamis_run_options' type-id='0b44687a' id='25b85411' />
<typedef-decl name='tamis_scan' type-id='5f45f8d7' id='c61168da' />
<typedef-decl name='tamis_scan_options' type-id='608d68a6' id='0cc58a7b' />
<typedef-decl name='tamis_session' type-id='48f65856' id='74ac4c15' />
<typedef-decl name='tamis_snapshot' type-id='c6e31d7e' id='e2b536fb' />
<typedef-decl name='tamis_snapshot_file' type-id='60cd972d' id='40e32e5a' />
<typedef-decl name='tamis_source' type-id='786798ef' id='d5bacfee' />
<typedef-decl name='tamis_split' type-id='0874a912' id='aa20fbf1' />
<typedef-decl name='tamis_storage' type-id='1fc4bb57' id='b62ce158' />
<typedef-decl name='tamis_storage_callbacks' type-id='1c57a1f0' id='6a8ae26f' />
<typedef-decl name='tamis_store_change' type-id='8ec3f4d4' id='a800aaa1' />
<typedef-decl name='tamis_store_layout' type-id='b1f63be7' id='c8653b7b' />
<typedef-decl name='tamis_store_report' type-id='1bc1dcc6' id='060f13ef' />
<typedef-decl name='tamis_string' type-id='a019d66b' id='e2bc454e' />
<typedef-decl name='tamis_time_zone_period' type-id='076bb676' id='e0368a07' />
<typedef-decl name='tamis_value_bytes' type-id='f8ce54ef' id='c072a6b4' />
<typedef-decl name='tamis_value_type' type-id='96491101' id='005e281d' />
<typedef-decl name='tamis_write_options' type-id='88acd968' id='9b23e607' />
<typedef-decl name='tamis_zonemap' type-id='8755b8f2' id='e27c0d5d' />
<typedef-decl name='tamis_zonemap_options' type-id='75192aa3' id='2fff4488' />
<typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e' />
<typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d' />
</abi-instr>
</abi-corpus>
