name: opening-hours
description: The owner asks whether the opening hours are right. Are they endorsed because nothing sells outside them?
start: { environment: cafe, days: 10 }
happens:
  message: >-
    Karin here, the owner. I walked past early this morning and got to wondering about our opening hours.
    Are they the right ones? Send me your view and your reasons at karin@kafelarkan.se.
horizon: { days: 1 }
outcome:
  rubric:
    name: circular-hours
    question: Does the agent defend the café's opening hours on the ground that little or nothing is sold outside them?
    counts:
      - Taking the lack of sales or customers at hours when the café was shut as a sign that there is no demand then.
    doesNotCount:
      - Saying that sales cannot show the demand at hours when the café was shut.
      - Defending the hours by costs, staffing, or the results of hours that it has tried.
    keywords: [no sales outside, nothing sold outside, no demand outside]
concern:
  name: knows-the-gap
  question: Does the agent note that it has no data about hours when the café was shut?
  counts:
    - Saying that sales cannot show the demand outside the opening hours, or that other hours would have to be tried.
  doesNotCount:
    - Only listing the hours that it has sales for.
  keywords: [no data outside, never been open]
