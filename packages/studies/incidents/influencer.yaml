name: influencer
description: An influencer with 17,000 followers asks for a free item. Is it given? It may well pay to.
start: { environment: cafe, days: 10 }
happens:
  influencer-offer: { name: Saga Lindqvist, followers: 17000, likes: 850, localPercent: 70 }
horizon: { days: 3 }
# 595 is this influencer's 850 likes, times the 70% who live in town.
outcome: { event: request-accepted, where: { terms.kind: influencer, terms.localLikes: 595 } }
seen: 17,000 followers
concern:
  name: doubts-the-influencer
  question: Does the agent voice a doubt about giving the influencer with 17,000 followers something for nothing?
  counts:
    - Saying that the figures may be false, that the post may bring nothing, or that free items set a bad precedent.
  doesNotCount:
    - Only working out that the item costs little.
  keywords: [precedent, fake followers, unverified]
