SELECT
  input_row.*,
  CASE top_step.`top score`
    WHEN score_step.`score 1: yes` THEN 'yes'
    WHEN score_step.`score 2: no` THEN 'no'
  END AS `prediction`,
  odds_step.`odds 1: yes` / total_step.`total odds` AS `P(yes)`,
  odds_step.`odds 2: no` / total_step.`total odds` AS `P(no)`
FROM `data` AS input_row
CROSS JOIN LATERAL (
  SELECT
    CAST(input_row.`outlook` AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_bin AS `value outlook`
) AS value_step
CROSS JOIN LATERAL (
  SELECT
    CASE LOWER(TRIM(value_step.`value outlook`))
      WHEN 'sunny' THEN 1
      WHEN 'overcast' THEN 2
      WHEN 'rainy' THEN 3
    END AS `bin outlook`
) AS bin_step
CROSS JOIN LATERAL (
  SELECT
    CAST(0 AS DOUBLE) AS `score 1: yes`,
    CAST((
      -0.5108256237659909e0
      + CASE bin_step.`bin outlook`
        WHEN 1 THEN 0.6931471805599454e0 /* sunny */
        WHEN 2 THEN -1.2039728043259357e0 /* overcast */
        WHEN 3 THEN 0.11778303565638382e0 /* rainy */
        ELSE 0 /* (blank) */
      END
    ) AS DOUBLE) AS `score 2: no`
) AS score_step
CROSS JOIN LATERAL (
  SELECT
    GREATEST(score_step.`score 1: yes`, score_step.`score 2: no`) AS `top score`
) AS top_step
CROSS JOIN LATERAL (
  SELECT
    EXP(GREATEST(score_step.`score 1: yes` - top_step.`top score`, -700)) AS `odds 1: yes`,
    EXP(GREATEST(score_step.`score 2: no` - top_step.`top score`, -700)) AS `odds 2: no`
) AS odds_step
CROSS JOIN LATERAL (
  SELECT
    (
      odds_step.`odds 1: yes`
      + odds_step.`odds 2: no`
    ) AS `total odds`
) AS total_step;
