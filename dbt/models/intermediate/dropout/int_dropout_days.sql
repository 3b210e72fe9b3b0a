{{ config(materialized='by_term') }}

select distinct term_index, week_end from {{ same_terms('int_dropout_rows') }}
