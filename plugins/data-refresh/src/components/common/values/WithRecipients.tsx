import { Recipient } from './Recipient';

const ROUTE = /\b((?:user|group|channel|email):[^\s,]*[^\s,.])/;

/** A text in which each route is replaced by its recipient's name. */
export function WithRecipients({ text }: { text: string }): JSX.Element {
  // `split` puts what it captures at the odd places.
  return (
    <>
      {text
        .split(ROUTE)
        .map((part, place) =>
          place % 2 ? <Recipient key={place} route={part} /> : part,
        )}
    </>
  );
}
