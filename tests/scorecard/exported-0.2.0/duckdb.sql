WITH value_step AS (
  SELECT
    input_row,
    CAST(input_row."outlook" AS TEXT) COLLATE "C" AS "value outlook"
  FROM "data" AS input_row
), bin_step AS (
  SELECT
    input_row,
    CASE LOWER(TRIM("value outlook"))
      WHEN 'sunny' THEN 1
      WHEN 'overcast' THEN 2
      WHEN 'rainy' THEN 3
    END AS "bin outlook"
  FROM value_step
), score_step AS (
  SELECT
    input_row,
    CAST(0 AS DOUBLE) AS "score 1: yes",
    CAST((
      -0.5108256237659909e0
      + CASE "bin outlook"
        WHEN 1 THEN 0.6931471805599454e0 /* sunny */
        WHEN 2 THEN -1.2039728043259357e0 /* overcast */
        WHEN 3 THEN 0.11778303565638382e0 /* rainy */
        ELSE 0 /* (blank) */
      END
    ) AS DOUBLE) AS "score 2: no"
  FROM bin_step
), top_step AS (
  SELECT
    *,
    GREATEST("score 1: yes", "score 2: no") AS "top score"
  FROM score_step
), odds_step AS (
  SELECT
    *,
    EXP(GREATEST("score 1: yes" - "top score", -700)) AS "odds 1: yes",
    EXP(GREATEST("score 2: no" - "top score", -700)) AS "odds 2: no"
  FROM top_step
), total_step AS (
  SELECT
    *,
    (
      "odds 1: yes"
      + "odds 2: no"
    ) AS "total odds"
  FROM odds_step
)
SELECT
  input_row.*,
  CASE "top score"
    WHEN "score 1: yes" THEN 'yes'
    WHEN "score 2: no" THEN 'no'
  END AS "prediction",
  "odds 1: yes" / "total odds" AS "P(yes)",
  "odds 2: no" / "total odds" AS "P(no)"
FROM total_step;
