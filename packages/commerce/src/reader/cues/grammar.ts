/** Pieces of English that several cues share. See ../phrases.ts for the notation. */
import { anyOf, phrases } from "../phrases.ts";

export const ADVERBS = `(?:${anyOf`
  also|now|just|really|urgently|only|still|already|actually|definitely|currently|therefore|hereby|simply
  then|first|finally|originally|initially|recently|previously|honestly|gladly|happily|certainly|please|do
`} ){0,3}`;

/** Where a verb is addressed to the reader. */
export const COMMAND = `(?<=^|${anyOf`
  please|just|better|then|and|also|now|so|but|do|instead|yes|PRICE|[-,:;()]|(?:can|could|would|will) you(?: possibly)?
  you (?:can|could|may|would)|you mind
  (?:ahead|as|free|you|authori[sz]ation|enough|like|arrange|late|forgot|room) to
`} )`;

export const ASKS = phrases`
  \?|please|(?:can|could|would|will) you|tell me|let me (?:know|have|see)|(?:like|love|want|help|need|keen) to
  ${COMMAND}(?:send|share|provide|forward|attach|email|give|state|advise|include|confirm)|required
  request(?:ing)?
  i (?:would |will )?${ADVERBS}(?:need|like|want|love)|would ${ADVERBS}(?:appreciate|welcome)|looking for
  interested in|curious
  [ie]nquir(?:e|y|ing)|wonder(?:ing)?
  would (?:also )?(?:be (?:\w+ )?(?:useful|helpful|appreciated|great|welcome|handy|good|nice)|help)
  grateful|^(?:what|how|which)|questions?
`;

/** Where one clause ends and another, with its own subject or verb, begins. */
export const CLAUSE_BREAK = phrases`
  ;|but|however|so(?! long| kind| good| far)|since|because|although|though|whereas|which|otherwise
  (?:and|(?<!soon |long )as|[-,])(?= (?:i|please|if|then|you|they|it|there|what|how|can|could|would|let's|just)(?![^ ]))
`;

export const REQUEST = phrases`
  please|(?:can|could|would|will) you|let's|i (?:will|would like)|for me|this time
`;

/** Before a cue, these mean that it is a threat, a possibility or a denial. */
export const UNREAL = phrases`
  (?<!(?:know|check|confirm|me|see|ask|grateful|appreciate it) )(?:if|whether|when|once(?! ,))|unless
  otherwise|or (?:i|else)
  in case|before(?= i| you)|until|might|failing that
  (?:not|no|never|none|nothing|without|than|avoid)(?: \w+){0,3} $
  would(?! like| you| appreciate| be grateful| prefer)(?: \w+){0,3} $|(?:will|may) (?:have|be forced|need) to
  policy|do you(?! have| know)
  (?:thanks?|thank you)(?: \w+){0,2} for(?: \w+){0,4} $|as soon as|(?:what is|about) your
`;
