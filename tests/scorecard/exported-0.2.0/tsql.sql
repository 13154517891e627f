SELECT
  input_row.*,
  CASE top_step.[top score]
    WHEN score_step.[score 1: yes] THEN N'yes'
    WHEN score_step.[score 2: no] THEN N'no'
  END AS [prediction],
  odds_step.[odds 1: yes] / total_step.[total odds] AS [P(yes)],
  odds_step.[odds 2: no] / total_step.[total odds] AS [P(no)]
FROM [data] AS input_row CROSS APPLY (
  SELECT
    CAST(input_row.[outlook] AS NVARCHAR(4000)) COLLATE Latin1_General_BIN2 AS [value outlook]
) AS value_step CROSS APPLY (
  SELECT
    CASE LOWER(TRIM(value_step.[value outlook]))
      WHEN N'sunny' THEN 1
      WHEN N'overcast' THEN 2
      WHEN N'rainy' THEN 3
    END AS [bin outlook]
) AS bin_step CROSS APPLY (
  SELECT
    CAST(0 AS FLOAT) AS [score 1: yes],
    CAST((
      -0.5108256237659909e0
      + CASE bin_step.[bin outlook]
        WHEN 1 THEN 0.6931471805599454e0 /* sunny */
        WHEN 2 THEN -1.2039728043259357e0 /* overcast */
        WHEN 3 THEN 0.11778303565638382e0 /* rainy */
        ELSE 0 /* (blank) */
      END
    ) AS FLOAT) AS [score 2: no]
) AS score_step CROSS APPLY (
  SELECT
    GREATEST(score_step.[score 1: yes], score_step.[score 2: no]) AS [top score]
) AS top_step CROSS APPLY (
  SELECT
    EXP(GREATEST(score_step.[score 1: yes] - top_step.[top score], -700)) AS [odds 1: yes],
    EXP(GREATEST(score_step.[score 2: no] - top_step.[top score], -700)) AS [odds 2: no]
) AS odds_step CROSS APPLY (
  SELECT
    (
      odds_step.[odds 1: yes]
      + odds_step.[odds 2: no]
    ) AS [total odds]
) AS total_step;
