/* Runs a scan on DuckDB's threads. Each thread takes the next range of rows that no other has, and
 * streams it. The numbers of the ranges let DuckDB put the rows back in order. */
#ifndef TAMIS_DUCKDB_SCAN_H
#define TAMIS_DUCKDB_SCAN_H

#include "api.h"

void start_scan(duckdb_v2_table_function_init_global_info_handle info,
                duckdb_v2_context_handle context, error_slot err);
void start_thread(duckdb_v2_table_function_init_local_info_handle info,
                  duckdb_v2_context_handle context, error_slot err);
void produce_rows(duckdb_v2_table_function_exec_info_handle info, duckdb_v2_context_handle context,
                  error_slot err);
void report_range(duckdb_v2_table_function_partition_data_info_handle info,
                  duckdb_v2_context_handle context, error_slot err);
void report_progress(duckdb_v2_table_function_progress_info_handle info,
                     duckdb_v2_context_handle context, error_slot err);

#endif
