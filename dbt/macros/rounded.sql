{# Rounds as a registrar does, half up or down. The nudge keeps 2.675, stored as 2.67499…, from falling short. #}
{% macro rounded(value, decimals, rounding) -%}
    floor(({{ value }}) * 10 ** {{ decimals }} + if({{ rounding }} = 'nearest', 0.5, 0) + 1e-7) / 10 ** {{ decimals }}
{%- endmacro %}
