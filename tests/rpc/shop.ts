export interface Item {
  name: string;
  /**
   * @integer
   * @minimum 1
   */
  count: number;
  size?: "small" | "large";
}
export interface Receipt { total: number }
export interface Page { after?: string }
export interface Shortage { left: number }

/** Types with the names of the module's own classes. */
export interface Server { address: string }
export interface Transport { server: Server }

export const ErrorCodes = {
  InvalidParams: -32602,
  /** There is not enough in stock. */
  SoldOut: -32010,
  Closed: -32011,
  Transport: -32012,
  Timeout: -32013,
} as const;
export interface ErrorData { "-32010": Shortage }

export interface ClientMethods {
  /** Buys an item. */
  "shop/buyItem": { params: Item; result: Receipt };
  list: { params?: Page; result: string[] };
  "shop/peek": { params?: Item; result: Item | null };
  "shop/page": { result: Page };
  "shop/wait": { result: null };
  connect: { params: Transport; result: Server };
  import: { params: { modelClass: string; self?: string | null } };
  "shop/leave": {};
  onShopLeave: {};
  receives: {};
  "shop/wave": { params: {} };
  /** @sender both */
  "$/cancelRequest": { params: { id: number | string } };
}
export interface ServerMethods {
  "user/confirm": { params: { question: string }; result: boolean };
  "shop/news": { params: { text: string } };
}
