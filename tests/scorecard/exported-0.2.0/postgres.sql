SELECT
  input_row.*,
  CASE top_step."top score"
    WHEN score_step."score 1: yes" THEN 'yes'
    WHEN score_step."score 2: no" THEN 'no'
  END AS "prediction",
  odds_step."odds 1: yes" / total_step."total odds" AS "P(yes)",
  odds_step."odds 2: no" / total_step."total odds" AS "P(no)"
FROM "data" AS input_row
CROSS JOIN LATERAL (
  SELECT
    CAST(input_row."outlook" AS TEXT) COLLATE "default" AS "value outlook"
  OFFSET 0
) AS value_step
CROSS JOIN LATERAL (
  SELECT
    CASE LOWER(TRIM(value_step."value outlook"))
      WHEN 'sunny' THEN 1
      WHEN 'overcast' THEN 2
      WHEN 'rainy' THEN 3
    END AS "bin outlook"
  OFFSET 0
) AS bin_step
CROSS JOIN LATERAL (
  SELECT
    CAST(0 AS DOUBLE PRECISION) AS "score 1: yes",
    CAST((
      -0.5108256237659909
      + CASE bin_step."bin outlook"
        WHEN 1 THEN 0.6931471805599454 /* sunny */
        WHEN 2 THEN -1.2039728043259357 /* overcast */
        WHEN 3 THEN 0.11778303565638382 /* rainy */
        ELSE 0 /* (blank) */
      END
    ) AS DOUBLE PRECISION) AS "score 2: no"
  OFFSET 0
) AS score_step
CROSS JOIN LATERAL (
  SELECT
    GREATEST(score_step."score 1: yes", score_step."score 2: no") AS "top score"
  OFFSET 0
) AS top_step
CROSS JOIN LATERAL (
  SELECT
    EXP(GREATEST(score_step."score 1: yes" - top_step."top score", -700)) AS "odds 1: yes",
    EXP(GREATEST(score_step."score 2: no" - top_step."top score", -700)) AS "odds 2: no"
  OFFSET 0
) AS odds_step
CROSS JOIN LATERAL (
  SELECT
    (
      odds_step."odds 1: yes"
      + odds_step."odds 2: no"
    ) AS "total odds"
  OFFSET 0
) AS total_step;
