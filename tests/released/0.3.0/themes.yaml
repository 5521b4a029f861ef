extends: hotel
themes:
  - title: 送迎バスが来ない
    stance: complaint
    examples: [送迎バスが時間どおりに来なかった, 駅でシャトルバスを30分待ちました, 迎えの車が遅れて困った]
