SELECT
  input_row.*,
  JSON_EXTRACT(results.value, '$[0]') AS "prediction",
  JSON_EXTRACT(results.value, '$[1]') AS "P(yes)",
  JSON_EXTRACT(results.value, '$[2]') AS "P(no)"
FROM "data" AS input_row
CROSS JOIN JSON_EACH(
  (
    WITH value_step AS (
      SELECT
        CAST(input_row."outlook" AS TEXT) COLLATE BINARY AS "value outlook"
      LIMIT 1
      OFFSET 0
    ), bin_step AS (
      SELECT
        CASE LOWER(TRIM("value outlook"))
          WHEN 'sunny' THEN 1
          WHEN 'overcast' THEN 2
          WHEN 'rainy' THEN 3
        END AS "bin outlook"
      FROM value_step
      LIMIT 1
      OFFSET 0
    ), score_step AS (
      SELECT
        CAST(0 AS REAL) AS "score 1: yes",
        CAST((
          -0.5108256237659909
          + CASE "bin outlook"
            WHEN 1 THEN 0.6931471805599454 /* sunny */
            WHEN 2 THEN -1.2039728043259357 /* overcast */
            WHEN 3 THEN 0.11778303565638382 /* rainy */
            ELSE 0 /* (blank) */
          END
        ) AS REAL) AS "score 2: no"
      FROM bin_step
      LIMIT 1
      OFFSET 0
    ), top_step AS (
      SELECT
        *,
        MAX("score 1: yes", "score 2: no") AS "top score"
      FROM score_step
      LIMIT 1
      OFFSET 0
    ), odds_step AS (
      SELECT
        *,
        EXP(MAX("score 1: yes" - "top score", -700)) AS "odds 1: yes",
        EXP(MAX("score 2: no" - "top score", -700)) AS "odds 2: no"
      FROM top_step
      LIMIT 1
      OFFSET 0
    ), total_step AS (
      SELECT
        *,
        (
          "odds 1: yes"
          + "odds 2: no"
        ) AS "total odds"
      FROM odds_step
      LIMIT 1
      OFFSET 0
    )
    SELECT
      JSON_ARRAY(
        JSON_ARRAY(
          CASE "top score"
            WHEN "score 1: yes" THEN 'yes'
            WHEN "score 2: no" THEN 'no'
          END,
          "odds 1: yes" / "total odds",
          "odds 2: no" / "total odds"
        )
      )
    FROM total_step
  )
) AS results;
