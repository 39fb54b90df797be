import { ResponseError } from '@backstage/errors';

/** How Backstage begins the message of an error whose body it did not write. It goes on with that body. */
const FOREIGN = 'Request failed with status';

/** The error of a reply that is no success. A proxy's error page becomes a sentence. */
export async function readError(response: Response): Promise<ResponseError> {
  const error = await ResponseError.fromResponse(response);
  if (error.cause.message.startsWith(FOREIGN)) {
    error.cause.message = `The request was answered with status ${response.status}, and not by the Data Refresh backend. It may be restarting, or missing at this address.`;
  }
  return error;
}

/** The body of a reply. A proxy may answer with a page of its own, such as a sign-in form. */
export async function readJson<T>(response: Response): Promise<T> {
  const text = await response.text();
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(
      'The reply is not JSON, so it did not come from the Data Refresh backend. A proxy may want you to sign in again.',
    );
  }
}
